"""What a person can say about a table when it does not speak for itself."""

import re
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from datasets.limits import MAX_BANDS
from datasets.tables.cells import column_letter, fold

MAX_TEXT_BYTES = 2**30
MAX_WORKBOOK_BYTES = 400 * 2**20  # unpacked
MAX_WORKBOOK_CELLS = 20_000_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 16_384
MAX_ATTRIBUTES = 500
NAME_LENGTH = 200  # of a code or an attribute's name
NARROWING_LENGTH = 64  # of a view, a timepoint or a judge
CLASS_LENGTH = 1000
CLASS_BYTES = 2500  # so that it fits an entry of a PostgreSQL index
UNIT_LENGTH = 32

Kind = Literal["number", "class"]
Role = Literal["sample", "view", "timepoint", "judge", "attribute", "mean", "spectrum", "ignore"]
_SYNONYMS = {
    **dict.fromkeys(("code", "id", "sample_id"), "sample"),
    **dict.fromkeys(("skip", "drop", "ignored", ""), "ignore"),
    **dict.fromkeys(("numeric", "float"), "number"),
    **dict.fromkeys(("text", "categorical"), "class"),
}


class ColumnChoice(BaseModel):
    """A bare word is a role, a kind, or else the name of the attribute that the column holds."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)

    role: Role = "attribute"
    attribute: str | None = Field(None, min_length=1, max_length=NAME_LENGTH)
    kind: Kind | None = None
    unit: str | None = Field(None, max_length=UNIT_LENGTH)
    factor: float | None = Field(None, gt=0, le=1e9)
    judge: str | None = Field(None, max_length=NARROWING_LENGTH)
    missing: str | None = Field(None, description="A value that stands for no value, such as 0 or -999.")

    @model_validator(mode="before")
    @classmethod
    def _from_word(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return {"role": "ignore"} if value is None else value
        value = _SYNONYMS.get(value.lower(), value)
        if value.lower() in get_args(Role):
            return {"role": value.lower()}
        return {"kind": value.lower()} if value.lower() in get_args(Kind) else {"attribute": value}


class TableOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    sheet: str | None = None
    encoding: str | None = None
    columns: dict[str, ColumnChoice] = Field({}, description="By heading, or by letter as in `column C`.")
    wavelengths_nm: list[Annotated[float, Field(gt=0, lt=1e7)]] | Literal["none"] | None = Field(
        None, description="For a file with none: one for each band, the first and the last, or `none`."
    )
    wavelength_unit: Literal["nm", "um", "cm-1"] | None = None
    decimal: Literal[".", ","] | None = None
    date_order: Literal["day_first", "month_first"] | None = None
    code_pattern: str | None = Field(None, description="Splits each code, as in `{sample} {view}`.")

    @field_validator("columns", mode="before")
    @classmethod
    def _by_heading(cls, value: Any) -> Any:
        """`{"sample": "Tag"}` is written the other way round, and can mean only one thing."""
        if not isinstance(value, dict):
            return value
        own_words = {*get_args(Role), *get_args(Kind)}
        bare = {name: word for name, word in value.items() if isinstance(word, str) and word not in own_words}
        if not bare.keys() & {"sample", "view", "timepoint", "judge"} or "sample" in value.values():
            return value
        swapped = {word: name for name, word in bare.items()}
        return {name: word for name, word in value.items() if name not in bare} | swapped

    @field_validator("wavelengths_nm", mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        if isinstance(value, str):
            text = value.strip("[] \r\n").lower().removesuffix("nm")
            if text == "none":
                return text
            items = re.split(r"\s*(?:[-–;]|to|\.\.)\s*|,?\s+", text.strip())
            value = text.split(",") if len(items) == 1 else [item.replace(",", ".") for item in items]
        return value[: MAX_BANDS + 1] if isinstance(value, list) else value

    def choice_for(self, index: int, heading: str) -> ColumnChoice | None:
        chosen = {fold(name): choice for name, choice in self.columns.items()}
        return chosen.get(fold(f"column {column_letter(index)}")) or chosen.get(fold(heading))


def excess_of_class(text: str) -> str | None:
    """The limit that it is over, in words."""
    if len(text) > CLASS_LENGTH:
        return f"over {CLASS_LENGTH} characters"
    return f"over {CLASS_BYTES} bytes" if len(text.encode(errors="replace")) > CLASS_BYTES else None
