"""The form under an import's preview, which corrects how the table is read."""

import re
from collections import Counter
from typing import Any

from django import forms
from django.http import QueryDict

from datasets.tables.cells import fold
from datasets.tables.columns import ONCE_ONLY
from datasets.tables.options import NAME_LENGTH, NARROWING_LENGTH, UNIT_LENGTH
from inspection.models import TableImport

ROLE_WORDS = {
    "sample": "Sample code",
    "attribute": "Label",
    "mean": "Mean of readings",
    "view": "View",
    "timepoint": "Timepoint",
    "judge": "Judge",
    "ignore": "Skip",
}
_ONE_COLUMN = "spectrum_column", "skipped_columns"
_FIELD_FOR_ERROR = {
    "sheet_needed": "sheet",
    "unknown_sheet": "sheet",
    "wavelengths_needed": "wavelengths_nm",
    "wavelength_unit_needed": "wavelength_unit",
    "date_order_needed": "date_order",
    "wrong_encoding": "encoding",
    "column_needed": "spectrum_column",
    "bad_wavelengths": "skipped_columns",
}


def _choice(label: str, choices: dict[str, str]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices={"": "As found", **choices}, required=False)


def _text(label: str, help_text: str = "", **options: Any) -> forms.CharField:
    return forms.CharField(label=label, help_text=help_text, required=False, **options)


class OptionsForm(forms.Form):
    kind = _choice("Import as", {"labels": "Labels only", "spectra": "Spectra and labels"})
    sheet = _choice("Sheet", {})
    wavelengths_nm = _text("Wavelengths", "For numbered bands: 900-1700, a whole list in nm, or none.")
    wavelength_unit = _choice("Wavelength unit", {"nm": "nm", "um": "µm", "cm-1": "cm⁻¹"})
    decimal = _choice("Decimal mark", {".": "Point, as in 12.5", ",": "Comma, as in 12,5"})
    date_order = _choice("Date order", {"day_first": "Day first", "month_first": "Month first"})
    encoding = _text("Encoding", "Such as gbk or cp1252.", max_length=40)
    code_pattern = _text("Code pattern", "Splits each code, as in {sample} {view}.")
    spectrum_column = _text("Spectrum column", "Where wavelengths run down beside raw signals.")
    skipped_columns = _text("Bands to skip", "Such as 900.5; column C")
    skip_unreadable = forms.BooleanField(label="Skip unreadable rows", required=False)
    join_near_matches = forms.BooleanField(
        label="Join near matches", help_text="Takes 7 for 007, if no other code is near.", required=False
    )


class ColumnForm(forms.Form):
    role = forms.ChoiceField(choices=ROLE_WORDS)
    attribute = _text("Attribute", max_length=NAME_LENGTH)
    kind = _choice("Kind", {"number": "Number", "class": "Class"})
    unit = _text("Unit", max_length=UNIT_LENGTH)
    factor = forms.FloatField(required=False, widget=forms.TextInput)
    judge = _text("Judge", max_length=NARROWING_LENGTH)
    missing = _text("Stands for missing", max_length=40)

    def __init__(
        self, data: QueryDict | None, column: dict[str, Any], key: str, chosen: dict[str, Any]
    ) -> None:
        found = {name: column[name] for name in ("role", "attribute", "unit", "judge")}
        super().__init__(data, prefix=column["column"], initial=found | chosen)
        self.column, self.key = column, key
        for name, field in self.fields.items():
            field.widget.attrs["aria-label"] = f"{self[name].label} of column {column['column']}"
        if column["kind"] and "kind" not in chosen:
            kinds: Any = self.fields["kind"]
            kinds.choices = [("", f"{column['kind'].capitalize()}, as found"), *kinds.choices[1:]]

    def choice(self) -> dict[str, Any]:
        given = self.cleaned_data
        if given["role"] not in ("attribute", "mean"):
            return {"role": given["role"]}
        was_label = self.initial["role"] in ("attribute", "mean")  # then a blank unit or judge is meant
        return {
            name: value for name, value in given.items() if value or (was_label and name in ("unit", "judge"))
        }


class Corrections:
    """The options and the columns together, filled with what an import was told and what it found."""

    def __init__(self, row: TableImport, data: QueryDict | None) -> None:
        self.row = row
        earlier, columns = row.options.get("columns", {}), row.report.get("columns", [])
        counts = Counter(fold(column["heading"]) for column in columns)
        self.columns = []
        for column in columns:
            named = column["heading"] and counts[fold(column["heading"])] == 1
            key = column["heading"] if named else f"column {column['column']}"
            self.columns.append(ColumnForm(data, column, key, earlier.get(key, {})))
        shown = {form.key for form in self.columns}
        self._of_shown = {key: choice for key, choice in earlier.items() if key in shown}

        def others(role: str) -> str:
            return "; ".join(key for key in earlier if key not in shown and earlier[key].get("role") == role)

        initial = row.options | {"kind": row.kind}
        initial |= {"spectrum_column": others("spectrum"), "skipped_columns": others("ignore")}
        if isinstance(listed := initial.get("wavelengths_nm"), list):
            initial["wavelengths_nm"] = "; ".join(f"{nm:.10g}" for nm in listed)
        self.options = OptionsForm(data, initial=initial)
        sheets: Any = self.options.fields["sheet"]
        titles = row.report.get("sheets") or filter(None, [row.options.get("sheet")])
        sheets.choices = [*sheets.choices, *((title, title) for title in titles)]

    def is_valid(self) -> bool:
        return all([form.is_valid() for form in (self.options, *self.columns)])  # noqa: C419 - all show errors

    def prominent(self) -> list[forms.BoundField]:
        """The fields that this table is likely to need. The rest are folded away."""
        report, counts = self.row.report, self.row.report.get("counts", {})
        wanted = {
            "kind": True,
            "sheet": len(report.get("sheets", [])) > 1,
            "skip_unreadable": counts.get("unreadable"),
            "join_near_matches": any(entry["near"] for entry in report.get("unmatched", [])),
            "code_pattern": any("`code_pattern`" in note for note in report.get("notes", [])),
            _FIELD_FOR_ERROR.get(self.row.job.error_code): True,
        }
        return [field for field in self.options if wanted.get(field.name) or field.initial or field.errors]

    def folded(self) -> list[forms.BoundField]:
        prominent = self.prominent()
        return [field for field in self.options if field not in prominent and field.name != "sheet"]

    def chosen(self) -> tuple[str, dict[str, Any]]:
        """The kind and the options of the next import."""
        options = {name: value for name, value in self.options.cleaned_data.items() if value}
        columns = {} if "sheet" in self.options.changed_data else self._column_choices()
        for field, role in zip(_ONE_COLUMN, ("spectrum", "ignore"), strict=True):
            columns |= {key.strip(): role for key in options.pop(field, "").split(";") if key.strip()}
        return options.pop("kind", ""), options | {"columns": columns}

    def _column_choices(self) -> dict[str, Any]:
        """Once one column is corrected, all are fixed as shown, so that no other changes its meaning."""
        if not any(form.has_changed() for form in self.columns):
            return dict(self._of_shown)
        moved = {form.cleaned_data["role"] for form in self.columns if "role" in form.changed_data}
        if self.row.job.error_code == "codes_repeat":  # a second column then adds to the code
            moved.discard("sample")
        choices = {form.key: form.choice() for form in self.columns}
        for form in self.columns:
            if form.cleaned_data["role"] in moved & set(ONCE_ONLY) and "role" not in form.changed_data:
                choices[form.key] = {"role": "attribute"}
        return choices


def in_page_words(text: str) -> str:
    """Messages name options as the API does. Here they are fields with labels."""
    text = re.sub(r"give `columns` \{.*?\}\}\.", "enter 0 under “Stands for missing”.", text)
    text = re.sub(r'give \{".*"number"\}', "set the column's kind to Number", text)
    text = re.sub(r'(, as in)?( with)? `columns`(, as in)? \{".*?"\}| with `columns`', " below", text)
    fields = OptionsForm.base_fields
    return re.sub(r"`(\w+)`", lambda found: f"“{getattr(fields.get(found[1]), 'label', found[1])}”", text)
