"""A column such as `Day` or `Stage` that tells one sample's rows apart, so that they are not averaged."""

import re
from collections import defaultdict
from collections.abc import Collection

from datasets.tables.cells import fold, narrowing_key
from datasets.tables.columns import Column
from datasets.tables.grid import Grid

_STAGE = r"(ripe(ning|ness)|maturity|storage)?stage|阶段"
_TIME = (
    r"(storage|measure(ment)?|scan|sampling)?(time|date|days?|weeks?|hours?|months?)(afterharvest|stored)?|"
    r"da[fh]|dpi|hpi|(贮藏|储藏)?(天数|时间|日期)"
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
    keys = [column.index for column in columns if column.role in ("sample", "view", "judge")]
    for column in labelled:
        if (
            not column.is_open
            or column.choice
            or not re.fullmatch(f"{_STAGE}|{_TIME}", fold(column.heading.name))
        ):
            continue
        seen = defaultdict(list)
        for row in grid.rows:
            if text := row.cells[column.index]:
                seen[tuple(row.cells[at] for at in keys)].append(narrowing_key(text))
        varies = [len(set(texts)) > 1 for texts in seen.values() if len(texts) > 1]
        familiar = seen and all(text in known_timepoints for texts in seen.values() for text in texts)
        if familiar or sum(varies) * 2 > len(varies):
            column.role = "timepoint"
            grid.notes.append(
                f"{column.text} was taken as the timepoint, so each row's labels hold only for that "
                f"{column.heading.name.lower()}. Change its role with `columns` to average the rows instead."
            )
            return
