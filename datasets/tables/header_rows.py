"""Finds a sheet's header among titles, units and groups."""

import re
from collections.abc import Iterator
from itertools import chain
from statistics import median

import numpy as np

from datasets.problems import InputError
from datasets.tables import headings as words
from datasets.tables.bands import Bands, find_bands
from datasets.tables.cells import fold, number
from datasets.tables.layout import Layout, cleaned, is_heading_word
from datasets.tables.options import TableOptions
from datasets.tables.sheets import Line, Sheet


def upright(
    sheet: Sheet, head: list[Line], rest: Iterator[Line], options: TableOptions, spectra: bool
) -> Layout:
    widths = [sum(1 for cell in cells if cell.strip()) for _, cells in head]
    at, bands = _band_header(head, widths, spectra)
    if bands is None and spectra:
        raise InputError(
            "no_spectra",
            f"No wavelengths were found in {sheet.name}. Head each band's column with its wavelength, such "
            "as 900.5, or its number, such as B1. If wavelengths run down, put them first, under the "
            "heading `wavelength`. A table without spectra is imported as labels.",
        )
    at = at if bands else _label_header(head, widths, options)
    layout = Layout(cleaned(head[at]), rest, bands)
    layout.merged = {across for down, across in sheet.merged if down == head[at][0] - 1}
    if at:
        layout.notes.append(f"The header of {sheet.name} is row {head[at][0]}; what is above it was skipped.")
        if not bands:
            _join_groups_above(layout.headings, cleaned(head[at - 1]))
    below = head[at + 1 :]
    if below and (_join_second_bands(layout, below[0]) or _join_row_below(layout.headings, below)):
        below = below[1:]
    if below and bands and _is_a_spectrum(bands, cleaned(below[0])):
        raise InputError(
            "no_header",
            f"{sheet.name} has no header: row {head[at][0]} holds a spectrum like the next. Add a row above "
            "it with each band's wavelength, or its number, such as B1.",
        )
    layout.lines = chain(below, rest)
    return layout


def _is_a_spectrum(bands: Bands, below: list[str]) -> bool:
    """A spectrum that only rises looks like wavelengths, except that the next row is much the same."""
    values = [number(below[at]) or 0 for at in bands.columns if at < len(below)]
    if (
        bands.unit
        or bands.prefix
        or bands.are_counted
        or len(values) != len(bands.values)
        or len(values) < 10
    ):
        return False
    if np.array_equal(values, bands.values):
        return False  # the header again
    return np.allclose(values, bands.values, rtol=0.3) and np.corrcoef(values, bands.values)[0, 1] > 0.95


def _band_header(head: list[Line], widths: list[int], spectra: bool) -> tuple[int, Bands | None]:
    for at, line in enumerate(head):
        if widths[at] * 2 < median(widths[at:]):
            continue
        cells = cleaned(line)
        bands = find_bands(cells)
        if bands and _are_readings(bands, cells, head[:at]):
            break
        if bands and (spectra or len(bands.columns) > 9):
            return at, bands
        if sum(number(cell) is not None for cell in cells) > max(3, widths[at] / 2):
            break  # the data has begun, and a rising spectrum must not pass for a header
    return 0, None


def _are_readings(bands: Bands, cells: list[str], above: list[Line]) -> bool:
    """`A1, 12.1, 12.3, 12.6` rises like micrometres, but stands under headings of its own."""
    if bands.unit or any(words.code_rank(cell) is not None for cell in cells):
        return False
    for row in map(cleaned, above):
        over = [row[at] for at in bands.columns if at < len(row) and row[at] and number(row[at]) is None]
        unnamed_codes = bands.columns[0] == 0 and not row[0]
        if len(over) + unnamed_codes == len(bands.columns) and (len(over) < 10 or len(set(over)) > 1):
            return True
    return False


def _label_header(head: list[Line], widths: list[int], options: TableOptions) -> int:
    chosen = {fold(name) for name, choice in options.columns.items() if choice.role == "sample"}
    usual = median(widths[len(widths) // 2 :])
    named = []
    for at, line in enumerate(head):
        ranks = [-1 if fold(cell) in chosen else words.code_rank(cell) for cell in cleaned(line)]
        if known := [rank for rank in ranks if rank is not None]:
            is_fact = widths[at] <= 2 and any(  # `Sample, strawberries` above the header
                widths[later] > 2 and any(words.code_rank(cell) is not None for cell in cleaned(head[later]))
                for later in range(at + 1, min(at + 12, len(head)))
            )
            named.append((is_fact or widths[at] * 2 <= usual, min(known), -widths[at], at))
    if named and (min(named)[1] < words.WEAKEST_CODE or _heads_numbers(head, min(named)[-1], usual)):
        return min(named)[-1]
    if usual == 2:  # a heading over the second column alone is a header whose code column is unnamed
        widths = [width + (not cells[0].strip()) for width, (_, cells) in zip(widths, head, strict=True)]
    full = (at for at, width in enumerate(widths) if width >= max(usual - 1, min(usual, 2)))
    return next((at for at in full if not head[at][1][0].strip().endswith(":")), 0)


def _heads_numbers(head: list[Line], at: int, usual: float) -> bool:
    """Whether a full row of words has numbers below it."""
    cells, *below = ([cell for cell in cleaned(line) if cell] for line in head[at : at + 2])
    numbers = [any(number(cell) is not None for cell in row) for row in (cells, *below)]
    return len(cells) >= usual and numbers == [False, True]


def _join_groups_above(headings: list[str], above: list[str]) -> None:
    """`Brix` over `1`, `2`, `3`, or `Day 0` and `Day 7` each over a `Brix`. A title is no group."""
    above = (above + [""] * len(headings))[: len(headings)]
    spans = above.copy()
    for index in range(1, len(spans)):
        spans[index] = spans[index] or spans[index - 1]
    parted = {
        fold(one) for one, span in zip(headings, spans, strict=True) if span != spans[headings.index(one)]
    }
    group = ""
    for index, (heading, over) in enumerate(zip(headings, above, strict=True)):
        is_count = index and re.fullmatch(r"(r|rep ?)?\d\d?", heading, re.I)
        is_summary = not over and re.fullmatch("mean|average", heading, re.I)
        group = (over or group) if is_count or is_summary else ""
        is_twin = heading and fold(heading) in parted and words.code_rank(heading) is None
        headings[index] = f"{group or (spans[index] if is_twin else '')} {heading}".strip()


def _join_row_below(headings: list[str], below: list[Line]) -> bool:
    """Takes in a row of units, or of counts under group names. Neither has a code."""
    cells = (cleaned(below[0]) + [""] * len(headings))[: len(headings)]
    ranks = [
        (rank, at) for at, heading in enumerate(headings) if (rank := words.code_rank(heading)) is not None
    ]
    code_at = min(ranks)[1] if ranks else 0
    code = cells[code_at]
    if code not in ("", headings[code_at]) and not re.fullmatch(r"-|units?|单位|[(\[].*[)\]]", code, re.I):
        return False
    own = [at for at, cell in enumerate(cells) if at != code_at and cell not in ("", "-", headings[at])]
    if any(not headings[at] for at in own) and any(headings[at] for at in own):
        group = ""
        for at in own:
            group = headings[at] or group
            headings[at] = f"{group} {cells[at]}"
        return True
    if any(number(cells[at]) is not None for at in own):
        return False
    rows = [cleaned(line) for line in below[1:6]]
    measured = [at for at in own if any(number(row[at]) is not None for row in rows if at < len(row))]
    for at in measured:
        if not words.Heading.read(headings[at]).unit and number(headings[at]) is None:
            headings[at] += f" ({cells[at].strip('()[]')})"
    return bool(measured) or not own


def _join_second_bands(layout: Layout, line: Line) -> bool:
    """Takes in wavelengths under band numbers, or the same bands in another unit."""
    first, cells = layout.bands, cleaned(line)
    second = find_bands(cells) if first else None
    if not first or not second or second.columns != first.columns:
        return False
    banded = set(first.columns)
    beside = [cell for at, cell in enumerate(cells) if at not in banded]
    if np.allclose(first.values * second.values, 1e7, rtol=0.02):
        if second.unit == "nm" and first.unit != "nm":
            layout.bands = second
        layout.notes.append("Two header rows give the bands as wavelengths and as wavenumbers; one was used.")
    elif beside and first.are_counted != second.are_counted and all(map(is_heading_word, beside)):
        layout.bands = second if first.are_counted else first
    else:
        return False
    for at, cell in enumerate(cells[: len(layout.headings)]):
        if at not in banded and not layout.headings[at] and not words.names_wavelengths(cell):
            layout.headings[at] = cell
    return True
