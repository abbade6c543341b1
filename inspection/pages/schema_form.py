"""A form made from a pydantic schema. A blank field leaves the schema's own value in force."""

from collections.abc import Mapping
from typing import Any

from django import forms
from pydantic import BaseModel

_LABELS = {"low_nm": "From (nm)", "high_nm": "To (nm)", "c": "C", "gamma": "γ", "cars_runs": "CARS runs"}
_WORDS = {
    **{short: short.upper() for short in ("snv", "msc", "pca", "pls", "cars", "spa", "spxy")},
    "kennard_stone": "Kennard-Stone",
    "True": "yes",
    "False": "no",
    "None": "automatic",
}


def in_words(value: object) -> str:
    text = f"{value:g}" if isinstance(value, float) else str(value)
    return _WORDS.get(text, text.replace("_", " "))


class CommaList(forms.Field):
    def to_python(self, value: str | None) -> list[str]:
        pieces = (value or "").replace("\n", ",").replace("，", ",").split(",")
        return [piece.strip() for piece in pieces if piece.strip()]


class SchemaForm(forms.Form):
    def __init__(self, schema: type[BaseModel], data: Mapping[str, Any] | None, **options: Any) -> None:
        super().__init__(data, **options)
        paper = getattr(schema, "PAPER", {})
        for name, described in schema.model_json_schema()["properties"].items():
            usual = described.get("default")
            blank = "" if usual in (None, []) else in_words(usual)
            if paper.get(name, usual) != usual:
                blank = f"{blank} (paper: {in_words(paper[name])})".strip()
            self.fields[name] = _field(
                described.get("anyOf", [described])[0],
                blank,
                label=_LABELS.get(name),
                help_text=described.get("description", "").replace("`", ""),
                required=False,
            )

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value not in (None, "", [])}

    @property
    def in_use(self) -> bool:
        return any(field.value() for field in self)


def _field(kind: Mapping[str, Any], blank: str, **common: Any) -> forms.Field:
    if choices := kind.get("enum") or (["true", "false"] if kind["type"] == "boolean" else None):
        words = {"true": "yes", "false": "no"}
        listed = [(choice, words.get(choice) or in_words(choice)) for choice in choices]
        if "paper:" not in blank:  # then the blank choice is one of the others, whatever the preset
            listed = [choice for choice in listed if choice[1] != blank]
        return forms.ChoiceField(choices=[("", blank), *listed], **common)
    field: forms.Field
    if kind["type"] in ("integer", "number"):
        number = forms.IntegerField if kind["type"] == "integer" else forms.FloatField
        field = number(min_value=kind.get("minimum"), max_value=kind.get("maximum"), **common)
    else:
        field = (CommaList if kind["type"] == "array" else forms.CharField)(**common)
    field.widget.attrs["placeholder"] = blank
    return field
