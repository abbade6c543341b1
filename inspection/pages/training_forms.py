"""The forms that ask for a model or a comparison. Their options come from the registry's schemas."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, get_args

from django import forms
from django.http import QueryDict
from django.utils.text import slugify

from inspection.models import Dataset
from inspection.models.dataset import validate_url_name
from inspection.pages.schema_form import SchemaForm, in_words
from inspection.services.default_method import default_method
from inspection.services.fitting_methods import targets_by_method
from inspection.services.remembered import remembered
from inspection.services.splits import DEFAULT, describe, rule_of
from inspection.services.visibility import attributes_of
from mlmodels.registry import METHODS, Method
from mlmodels.split_rule import STUDY_RULES, SplitRule

_VARIED = ("preset", "band_selection")  # a comparison may try several values of these
_ONLY_FOR_KIND = {"attribute": "attribute", "test_values": "attribute", "test_samples": "listed"}
_FAMILIES = {
    "spectra": "From each fruit's mean spectrum: quick, and best for sugar or firmness",
    "crops": "From each fruit's pixels: slower, and best for small defects",
    "views": "From a fruit's photos and X-rays",
    "pixels": "From the regions that you marked",
}
_NEW = "+new"  # no split's name can have a plus


@dataclass(frozen=True)
class MethodChoice:
    method: Method
    options: SchemaForm
    chosen: bool
    targets: str  # a JSON list, for the page's script


class TrainingForm(forms.Form):
    target = forms.ChoiceField(label="What should it predict?")
    target_kind = forms.TypedChoiceField(
        label="Its values are",
        choices=[("", "–"), ("class", "classes"), ("number", "amounts")],
        required=False,
        empty_value=None,
    )
    name = forms.CharField(
        max_length=64,
        required=False,
        validators=[validate_url_name],
        help_text="What scripts call it. A name in use gets a new version, which waits to be promoted.",
        widget=forms.TextInput({"placeholder": "After the dataset and the target"}),
    )
    split = forms.ChoiceField(
        required=False, help_text="All views and days of a fruit always stay on one side."
    )
    method = forms.MultipleChoiceField(error_messages={"required": "Choose a method."})

    usual_methods = ["auto"]

    def __init__(self, dataset: Dataset, data: QueryDict | None, initial: dict[str, Any]) -> None:
        self.dataset, self.attributes = dataset, list(attributes_of(dataset))
        fitting = targets_by_method(dataset, self.attributes)
        offered = [METHODS[name] for name in fitting]
        usual = [name for name in self.usual_methods if name in fitting]
        names = [one.name for one in self.attributes]
        self.defaults = remembered(
            dataset.pk,
            ("default methods", names),
            lambda: {one.name: default_method(one) for one in self.attributes},
        )
        if len(self.usual_methods) == len(self.attributes) == 1 and usual:
            usual = list(self.defaults.values())
        able = [name for name, targets in fitting.items() if targets]
        super().__init__(data, initial={"method": usual or able[: len(self.usual_methods)]} | initial)
        stored = {DEFAULT: SplitRule()} | {split.name: rule_of(split) for split in dataset.splits.all()}
        targets = [(one.name, one.title) for one in self.attributes]
        choices = {
            "target": targets if len(targets) == 1 else [("", "Choose what to predict"), *targets],
            "method": [(method.name, method.name) for method in offered],
            "split": [
                *((name, f"{name}: {describe(rule)}") for name, rule in stored.items()),
                ("As in the studies", [(f"+{name}", name) for name in STUDY_RULES]),
                (_NEW, "A new split…"),
            ],
        }
        for name, listed in choices.items():
            self.fields[name].choices = listed  # type: ignore[attr-defined]
        self.rule = SchemaForm(SplitRule, data, prefix="split")
        for name in ("attribute", "fold_attribute"):
            self.rule.fields[name].widget = forms.Select(choices=[("", "–"), *targets])
        self.rule.order_fields(["kind", "attribute", "test_values", "test_samples"])
        self.methods = [
            MethodChoice(
                method,
                self._options_form(method, data),
                method.name in self["method"].value(),
                json.dumps(fitting[method.name]),
            )
            for method in offered
        ]

    def _options_form(self, method: Method, data: QueryDict | None) -> SchemaForm:
        initial = self.initial.get("options") if [method.name] == self.initial["method"] else None
        form = SchemaForm(method.options, data, prefix=method.name, initial=initial)
        for rarely_set in ("sound_class", "seed"):
            form.fields[rarely_set] = form.fields.pop(rarely_set)
        if not method.options.PAPER:
            del form.fields["preset"]
        return form

    @property
    def families(self) -> list[tuple[str, list[MethodChoice]]]:
        return [
            (title, own)
            for takes, title in _FAMILIES.items()
            if (own := [choice for choice in self.methods if choice.method.takes == takes])
        ]

    @property
    def is_unfolded(self) -> bool:
        """Whether the name or the split is in use, or at fault."""
        return bool(
            self["name"].errors or self["name"].value() or self["split"].value() not in (None, "", DEFAULT)
        )

    def clean(self) -> None:
        parts = [choice.options for choice in self.methods if choice.chosen]
        if self.cleaned_data.get("split") == _NEW:
            parts.append(self.rule)
        if not all(part.is_valid() for part in parts):
            raise forms.ValidationError("Correct the marked options below.")

    def _new_rule(self) -> dict[str, Any]:
        """Less what was typed for another kind, whose fields are hidden by now."""
        given = self.rule.given
        kind = given.get("kind")
        return {name: value for name, value in given.items() if _ONLY_FOR_KIND.get(name, kind) == kind}

    def shared_arguments(self) -> dict[str, Any]:
        given = self.cleaned_data
        split = self._new_rule() if given["split"] == _NEW else given["split"] or None
        if isinstance(split, str) and split.startswith("+"):
            split = STUDY_RULES[split[1:]].model_dump()
        return {"dataset": self.dataset, "split": split} | {
            key: given[key] for key in ("target", "target_kind")
        }

    def arguments(self) -> dict[str, Any]:
        choice = next(choice for choice in self.methods if choice.chosen)
        usual_name = f"{self.dataset.name[:32]}-{slugify(self.cleaned_data['target'], allow_unicode=True)}"
        return self.shared_arguments() | {
            "name": self.cleaned_data["name"] or usual_name[:64],
            "method": choice.method.name,
            "options": choice.options.given,
        }


class ComparisonForm(TrainingForm):
    usual_methods = ["auto", "pls", "svm", "random_forest"]

    def __init__(self, dataset: Dataset, data: QueryDict | None, initial: dict[str, Any]) -> None:
        super().__init__(dataset, data, initial)
        self.fields["name"].help_text = "The candidates become versions of this model."
        self.fields["name"].widget.attrs["placeholder"] = "A new one, whose live version is the best"

    def _options_form(self, method: Method, data: QueryDict | None) -> SchemaForm:
        form = super()._options_form(method, data)
        for name in form.fields.keys() & _VARIED:
            values = get_args(method.options.model_fields[name].annotation)
            form.fields[name] = forms.MultipleChoiceField(
                choices=[(value, in_words(value)) for value in values],
                required=False,
                widget=forms.CheckboxSelectMultiple,
                help_text="Each one that you tick is a candidate.",
            )
        return form

    def arguments(self) -> dict[str, Any]:
        name = self.cleaned_data["name"] or None
        return self.shared_arguments() | {"name": name, "candidates": list(self._candidates())}

    def _candidates(self) -> Iterator[dict[str, Any]]:
        for choice in (choice for choice in self.methods if choice.chosen):
            given = choice.options.given
            varied = [name for name in _VARIED if name in given]
            for values in product(*(given[name] for name in varied)):
                yield {
                    "method": choice.method.name,
                    "options": given | dict(zip(varied, values, strict=True)),
                }
