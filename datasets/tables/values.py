"""Decides whether an attribute's columns hold numbers or classes, and reads their cells."""

import json
import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from datasets.problems import InputError
from datasets.tables import cells
from datasets.tables.columns import Column
from datasets.tables.grid import Grid
from datasets.tables.headings import MEASURED, Heading
from datasets.tables.options import Kind, TableOptions, excess_of_class

Value = float | str

_WITH_UNIT = re.compile(r"([-+]?[\d.,]+) ?(%|[°º] ?\w*|brix|bx|[mk]?g(/\w+)?|[mc]m|n|kgf|ml)", re.I)
_ERROR = re.compile(r"#[A-Z/0]+[!?]")
_BRIX_UNITS = {"%", "°", "bx", "brix", "%brix"}


@dataclass(frozen=True)
class KnownAttribute:
    heading: Heading
    classes: tuple[str, ...] = ()
    has_zeros: bool = False


def read_attribute(
    grid: Grid, columns: list[Column], options: TableOptions, known: KnownAttribute | None
) -> tuple[Heading, list[list[Value | None]]]:
    """The attribute, and each column's values by row. A cell that cannot be read marks its row."""
    texts = [_texts(grid, column) for column in columns]
    counts = Counter(text for column in texts for text in column if text)
    heading = next((column.heading for column in columns if column.heading.unit), columns[0].heading)
    stated = next((column.heading.kind for column in columns if column.heading.kind), None)
    if known and stated and stated != known.heading.kind:
        raise InputError(
            "kind_differs",
            f"{known.heading.name} is a {known.heading.kind} in this dataset, and a {stated} in {grid.name}. "
            "Change the attribute's kind first, or give the column another name.",
        )
    dates = (
        {}
        if stated or MEASURED.fullmatch(heading.name)
        else dates_of(grid, heading.name, list(counts), options)
    )
    kind = known.heading.kind if known else stated or ("class" if dates else _kind(counts, heading))
    if kind == "class":
        heading = replace(heading, unit="", factor=None)
        meanings, faults = _classes(counts, dates, known)
    else:
        unit = heading.unit or next(
            (found[2] for text in counts if (found := _WITH_UNIT.fullmatch(text))), ""
        )
        heading = replace(heading, unit=unit)
        meanings, faults = _numbers(
            counts, heading, grid.marks, options.decimal or cells.grouped_decimal(counts)
        )
    for column, own in zip(columns, texts, strict=True):
        for row, text in zip(grid.rows, own, strict=True) if faults and column.role == "attribute" else ():
            if text in faults:
                row.refuse(column.position, column.text, text, faults[text])
    heading = _agree(replace(heading, kind=kind), known, grid.name)
    return heading, [[meanings.get(text) for text in column] for column in texts]


def dates_of(grid: Grid, name: str, texts: list[str], options: TableOptions) -> dict[str, str]:
    try:
        return cells.iso_dates(
            texts, options.date_order, serials=bool(re.search("date|picked|harvest|日期", name, re.I))
        )
    except cells.AmbiguousDate as error:
        raise InputError(
            "date_order_needed",
            f"In {grid.name}, the date {error} under {name} can be read two ways. Give `date_order`: "
            "day_first or month_first.",
        ) from None


def _texts(grid: Grid, column: Column) -> list[str]:
    texts = [_as_percent(row.cells[column.index]) for row in grid.rows]
    missing = column.choice.missing if column.choice else None
    as_number = cells.number(missing) if missing else None
    blank = {
        text
        for text in set(texts)
        if cells.is_missing(text)
        or text == missing
        or (as_number is not None and cells.number(text) == as_number)
    }
    return ["" if text in blank else text for text in texts]


def _as_percent(cell: str) -> str:
    """A workbook stores a typed 15% as 0.15."""
    shown = cell.shown if isinstance(cell, cells.Formatted) else None
    return shown if shown and shown.endswith("%") else str(cell)


def _bare(text: str) -> str:
    return found[1] if (found := _WITH_UNIT.fullmatch(text)) else text


def _kind(counts: Counter[str], heading: Heading) -> Kind:
    said = {text: n for text, n in counts.items() if not cells.is_missing(text, among_numbers=True)}
    said = {text: n for text, n in said.items() if not _ERROR.fullmatch(text)}
    values = {text: value for text in said if (value := cells.number(_bare(text))) is not None}
    numeric, total = sum(said[text] for text in values), sum(said.values())
    if MEASURED.fullmatch(heading.name) and 2 * sum(said[text] for text in said if text[0].isdigit()) > total:
        return "number"  # so a slip is named by its cell, and does not turn readings into classes
    if all(value.is_integer() for value in values.values()):  # may be codes, such as 007, or 501 beside T1
        is_coded = any(re.fullmatch(r"0\d+", text) for text in values)
        return (
            "number"
            if numeric and not is_coded and total - numeric <= max(1, total / 10) <= numeric
            else "class"
        )
    return "number" if numeric * 3 >= total else "class"


def _classes(
    counts: Counter[str], dates: dict[str, str], known: KnownAttribute | None
) -> tuple[dict[str, Value], dict[str, str]]:
    faults = {text: "a spreadsheet error" for text in counts if _ERROR.fullmatch(text)}
    faults |= {text: f"which is {excess}" for text in counts if (excess := excess_of_class(text))}
    spellings = cells.commonest_spellings(counts.elements()) | cells.commonest_spellings(
        known.classes if known else ()
    )
    named = {text: dates.get(text) or spellings[cells.fold(text)] for text in counts if text not in faults}
    return {text: re.sub(r"^(\d+)[.,]0$", r"\1", name) for text, name in named.items()}, faults


def _numbers(
    counts: Counter[str], heading: Heading, marks: set[str], decimal: str | None
) -> tuple[dict[str, Value], dict[str, str]]:
    meanings: dict[str, Value] = {}
    faults = {}
    for text in counts:
        with_unit = _WITH_UNIT.fullmatch(text)
        value = cells.number(_bare(text), decimal)
        if with_unit and not same_unit(with_unit[2], heading.unit):
            faults[text] = f"but the column is in {heading.unit}"
        elif not decimal and cells.is_ambiguous(_bare(text), marks):
            faults[text] = cells.AMBIGUOUS_MARK
        elif value is not None and abs(value) < 1e30:
            meanings[text] = value / heading.factor if heading.factor and heading.factor_applied else value
        elif not cells.is_missing(text, among_numbers=True):
            faults[text] = "which is not a number"
    return meanings, faults


def same_unit(one: str, other: str) -> bool:
    one, other = (re.sub(r"^[°o](?=b)", "", cells.fold(unit)) for unit in (one, other))
    return one == other or {one, other} <= _BRIX_UNITS


def _agree(heading: Heading, known: KnownAttribute | None, file: str) -> Heading:
    if known is None:
        return heading
    old = known.heading
    if heading.unit and old.unit and not same_unit(heading.unit, old.unit):
        raise InputError(
            "unit_differs",
            f"{old.name} is in {old.unit} in this dataset, and in {heading.unit} in {file}. Convert the "
            "values, or name another attribute with `columns` "
            f'{{"{heading.name} ({heading.unit})": "{old.name} {heading.unit}"}}.',
        )
    if heading.factor and heading.factor != (old.factor or 1):
        raise InputError(
            "factor_differs",
            f"{old.name} has the factor {old.factor or 1:g} in this dataset, and {heading.factor:g} in "
            f"{file}. Change the attribute's factor first, or give the column another name.",
        )
    return replace(old, unit=old.unit or heading.unit)


def check_zeros(name: str, values: list[tuple[Column, list[Value | None]]]) -> None:
    """Zeros far below all other readings of a column are more likely blanks than measurements."""
    with_zeros, far = [], []
    for column, own in values:
        others = np.array([value for value in own if isinstance(value, float) and value != 0])
        settled = column.heading.kind or (column.choice and column.choice.missing)
        if 0 in own and len(set(others)) > 3 and not settled:
            with_zeros.append(column.text)
            middle = np.median(others)
            if own.count(0) > 1 and abs(middle) > 15 * np.median(np.abs(others - middle)) > 0:
                far.append(column.text)
    if far:
        blank = json.dumps({text: {"missing": "0"} for text in with_zeros}, ensure_ascii=False)
        real = json.dumps(dict.fromkeys(far, "number"), ensure_ascii=False)
        raise InputError(
            "zeros_unclear",
            f"In {name}, {far[0]} has zeros far from all its other values. If 0 stands for missing, give "
            f"`columns` {blank}. If the zeros were measured, give {real}.",
        )
