"""A column such as `Day` or `Stage` that tells one sample's rows apart, so that they are not averaged."""

import re
from collections.abc import Collection

from datasets.tables.cells import fold, narrowing_key
from datasets.tables.columns import Column
from datasets.tables.grid import Grid
from datasets.tables.repeats import varies_within

_STAGE = r"(ripe(ning|ness)|maturity|storage)?stage|阶段"
_TIME = (
    r"(storage|measure(ment)?|scan|sampling)?(time|date|days?|weeks?|hours?|months?)"
    r"(after[a-z]+|stored|(in|of)storage)?|da[fh]|dpi|hpi|(lager)?tage?|datum|jours?|d[ií]as?|fecha|"
    r"(贮藏|储藏)?(天数|时间|日期)"
)


def is_stage(column: Column) -> bool:
    """A stage is a timepoint, and also something to predict."""
    return bool(re.fullmatch(_STAGE, fold(column.heading.name)))


def find_timepoint(grid: Grid, columns: list[Column], known_timepoints: Collection[str]) -> None:
    """Gives the role to a column that varies for most repeated codes, or holds the dataset's timepoints."""
    roles = {column.role for column in columns}
    labelled = [column for column in columns if column.role == "attribute"]
    if "timepoint" in roles or "sample" not in roles or (len(labelled) < 2 and grid.spectra is None):
        return
    for column in labelled:
        if (
            not column.is_open
            or column.choice
            or not re.fullmatch(f"{_STAGE}|{_TIME}", fold(column.heading.name))
        ):
            continue
        seen = {row.cells[column.index] for row in grid.rows} - {""}
        familiar = seen and all(narrowing_key(text) in known_timepoints for text in seen)
        if familiar or varies_within(grid, columns, column):
            column.role = "timepoint"
            grid.notes.append(
                f"{column.text} was taken as the timepoint, so each row's labels hold only for their "
                "own timepoint. Change its role with `columns` to average the rows instead."
            )
            return
