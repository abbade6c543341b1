"""Codes that repeat for other fruit, or other days, whose rows must not be averaged."""

import json
import re
from collections import defaultdict

from datasets.problems import InputError
from datasets.tables.cells import fold, narrowing_key
from datasets.tables.columns import Column
from datasets.tables.grid import Grid
from datasets.tables.headings import names_fruit

# What one fruit has only one of.
_GROUP = re.compile(
    r"(variety|cultivar|species|tree|plant|vine|plot|orchard|farm|grower|treatment|group|batch|lot|tray|box"
    r"|sorte|baum|variété|variedad|品种|批次|处理|组别)(id|no|nr|number)?"
)
_QUANTITY = re.compile(r"attribute|trait|parameter|variable|analyte")


def varies_within(grid: Grid, columns: list[Column], column: Column) -> bool:
    """Whether the column tells the rows of most repeated codes apart."""
    keys = [one.index for one in columns if one.role in ("sample", "view", "timepoint", "judge")]
    seen = defaultdict(list)
    for row in grid.rows:
        if text := row.cells[column.index]:
            seen[tuple(row.cells[at] for at in keys)].append(text)
    varies = [len(set(map(narrowing_key, texts))) > 1 for texts in seen.values() if len(texts) > 1]
    return sum(varies) * 2 > len(varies)


def check_repeats(grid: Grid, columns: list[Column], codes: list[str]) -> None:
    code = next(column for column in columns if column.role == "sample")
    for column in columns:
        if column.choice or not column.is_open:
            continue
        word = fold(column.heading.name)
        if word == fold(code.text) and any(
            row.cells[column.index] not in ("", row.cells[code.index]) for row in grid.rows
        ):
            raise InputError(
                "several_tables",
                f"{grid.name} has tables side by side, with codes in columns {code.letter} and "
                f"{column.letter}. Put one below the other.",
            )
        if _QUANTITY.fullmatch(word) and varies_within(grid, columns, column):
            raise InputError(
                "several_tables",
                f"In {grid.name}, {column.text} names another quantity in each of a sample's rows. Give "
                "each quantity a column of its own.",
            )
        if (_GROUP.fullmatch(word) or names_fruit(word)) and varies_within(grid, columns, column):
            both = {one.text or f"column {one.letter}": "sample" for one in (code, column)}
            raise InputError(
                "codes_repeat",
                f"In {grid.name}, rows with one code differ in {column.text}, so they seem to be different "
                f"fruit. Mark both as the sample code with `columns` {json.dumps(both, ensure_ascii=False)}"
                f". If they are one fruit, set the kind of {column.text}, or ignore it.",
            )
    if not any(column.role in ("view", "timepoint", "judge") for column in columns):
        _check_sections(grid, codes)


def _check_sections(grid: Grid, codes: list[str]) -> None:
    """A lone word among numbered codes, or a title over a second header, starts a section."""
    if grid.spectra is not None:
        return
    lone = [sum(map(bool, row.cells)) == 1 for row in grid.rows]
    numbered = all(alone or any(map(str.isdigit, code)) for alone, code in zip(lone, codes, strict=True))
    title, sections = "", dict[str, str]()
    for row, alone, code in zip(grid.rows, lone, codes, strict=True):
        if alone and (row.is_over_header or (numbered and not any(map(str.isdigit, code)))):
            title = "".join(row.cells)
        elif code and sections.setdefault(code, title) != title:
            raise InputError(
                "codes_repeat",
                f"In {grid.name}, the code {code} comes again in {row.place}, under the title "
                f"{title[:40]!r}. Move the titles into a column, such as `timepoint`, or give each fruit a "
                "code of its own.",
            )
