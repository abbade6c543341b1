"""Finds a sheet's header among titles, units and groups, and turns a sheet whose wavelengths run down."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice, zip_longest
from pathlib import PurePosixPath
from statistics import median

import numpy as np

from datasets.problems import InputError
from datasets.tables import headings as words
from datasets.tables.bands import Bands, find_bands, unit_in
from datasets.tables.cells import clean, fold, is_missing, number
from datasets.tables.options import MAX_COLUMNS, ColumnChoice, TableOptions
from datasets.tables.sheets import Line, Sheet
from datasets.tables.turned_labels import Known, row_of_codes, turned

_HEAD_LINES = 120
_QUANTITY = re.compile(r"absorb|reflectance|transmi|吸光度|反射率|透过率", re.I)
_RAW_SIGNAL = re.compile(r"(dark|white|ref(erence)?|sample|scope)( signal| counts?)?( ?[(\[].*)?", re.I)
_ONE_SPECTRUM = re.compile(rf"(({_QUANTITY.pattern})[a-z]*|intensity|counts|value|y|)( ?[(\[].*)?", re.I)


@dataclass
class Layout:
    headings: list[str]
    lines: Iterator[Line]
    bands: Bands | None = None
    turned: bool = False  # then a line's number is that of a column
    codes_guessed: bool = False
    notes: list[str] = field(default_factory=list)
    merged: set[int] = field(default_factory=set)  # columns whose heading is merged with the one before


def find_layout(sheet: Sheet, options: TableOptions, known: Known, *, spectra: bool) -> Layout:
    rest = sheet.lines()
    head = list(islice(rest, _HEAD_LINES))
    if not head:
        raise InputError("empty_table", f"{sheet.name} is empty.")
    if max(len(cells) for _, cells in head) > MAX_COLUMNS:
        raise InputError("too_large", f"{sheet.name} has over {MAX_COLUMNS:,} columns. Split it up.")
    if spectra and _is_counted_before_wavelengths(head):
        swapped = [(row, [*cells[1::-1], *cells[2:]]) for row, cells in chain(head, rest)]
        counter_skipped = options.columns | {"column B": ColumnChoice(role="ignore")}
        options = options.model_copy(update={"columns": counter_skipped})
        return find_layout(replace(sheet, lines=lambda: iter(swapped)), options, known, spectra=True)
    if spectra and (top := _top_of_wavelength_column(head)) is not None:
        return _turned(sheet, head[:top], [*head[top:], *rest], options)
    if (across := row_of_codes(sheet, head, known, None if spectra else options)) is None:
        return _upright(sheet, head, rest, options, spectra)
    sheet = turned(sheet, across)
    rest = sheet.lines()
    layout = _upright(sheet, list(islice(rest, _HEAD_LINES)), rest, options, spectra)
    note = f"In {sheet.name}, the codes run across row {across}, so each column was read as a sample."
    return replace(layout, turned=True, notes=[note, *layout.notes])


def _upright(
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
    layout = Layout(_cleaned(head[at]), rest, bands)
    layout.merged = {across for down, across in sheet.merged if down == head[at][0] - 1}
    if at:
        layout.notes.append(f"The header of {sheet.name} is row {head[at][0]}; what is above it was skipped.")
        if not bands:
            _join_groups_above(layout.headings, _cleaned(head[at - 1]))
    below = head[at + 1 :]
    if below and (_join_second_bands(layout, below[0]) or _join_row_below(layout.headings, below)):
        below = below[1:]
    if below and bands and _is_a_spectrum(bands, _cleaned(below[0])):
        raise InputError(
            "no_header",
            f"{sheet.name} has no header: row {head[at][0]} holds a spectrum like the next. Add a row above "
            "it with each band's wavelength, or its number, such as B1.",
        )
    layout.lines = chain(below, rest)
    return layout


def _cleaned(line: Line) -> list[str]:
    return [clean(cell) for cell in line[1]]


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
        cells = _cleaned(line)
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
    for row in map(_cleaned, above):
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
        ranks = [-1 if fold(cell) in chosen else words.code_rank(cell) for cell in _cleaned(line)]
        if known := [rank for rank in ranks if rank is not None]:
            is_fact = widths[at] <= 2 and any(  # `Sample, strawberries` above the header
                widths[later] > 2 and any(words.code_rank(cell) is not None for cell in _cleaned(head[later]))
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
    cells, *below = ([cell for cell in _cleaned(line) if cell] for line in head[at : at + 2])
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
    cells = (_cleaned(below[0]) + [""] * len(headings))[: len(headings)]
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
    rows = [_cleaned(line) for line in below[1:6]]
    measured = [at for at in own if any(number(row[at]) is not None for row in rows if at < len(row))]
    for at in measured:
        if not words.Heading.read(headings[at]).unit and number(headings[at]) is None:
            headings[at] += f" ({cells[at].strip('()[]')})"
    return bool(measured) or not own


def _join_second_bands(layout: Layout, line: Line) -> bool:
    """Takes in wavelengths under band numbers, or the same bands in another unit."""
    first, cells = layout.bands, _cleaned(line)
    second = find_bands(cells) if first else None
    if not first or not second or second.columns != first.columns:
        return False
    banded = set(first.columns)
    beside = [cell for at, cell in enumerate(cells) if at not in banded]
    if np.allclose(first.values * second.values, 1e7, rtol=0.02):
        if second.unit == "nm" and first.unit != "nm":
            layout.bands = second
        layout.notes.append("Two header rows give the bands as wavelengths and as wavenumbers; one was used.")
    elif beside and first.are_counted != second.are_counted and all(map(_is_heading_word, beside)):
        layout.bands = second if first.are_counted else first
    else:
        return False
    for at, cell in enumerate(cells[: len(layout.headings)]):
        if at not in banded and not layout.headings[at] and not words.names_wavelengths(cell):
            layout.headings[at] = cell
    return True


def _is_heading_word(cell: str) -> bool:
    return not cell or words.names_wavelengths(cell) or words.code_rank(cell) is not None


def _is_counted_before_wavelengths(head: list[Line]) -> bool:
    """`Band, Wavelength, ...`, with both running down."""
    pairs = [[clean(cell) for cell in cells[:2]] for _, cells in head if len(cells) > 2]
    counter, bands = (find_bands([pair[at] for pair in pairs]) for at in (0, 1))
    named = any(words.names_wavelengths(pair[1]) for pair in pairs)
    return bool(named and counter and counter.are_counted and bands and not bands.are_counted)


def _top_of_wavelength_column(head: list[Line]) -> int | None:
    """Where the first column starts to list wavelengths, if it does."""
    firsts = [clean(cells[0]) for _, cells in head]
    bands = find_bands(firsts)
    if bands is None:
        return None
    top = bands.columns[0]
    above = [_cleaned(line) for line in head[:top] if len(line[1]) * 2 > len(head[top][1])]
    across = next(filter(None, map(find_bands, above)), None)
    if any(words.names_wavelengths(cells[0]) for cells in above):
        return None if across and not across.are_counted and len(across.columns) > len(head) else top
    if (
        bands.are_counted
        or (across and not across.are_counted)
        or (not above and find_bands(_cleaned(head[0])))
    ):
        return None
    if above and (above[-1][0] or any(words.code_rank(cell) is not None for cell in above[-1])):
        return top if bands.unit else None
    return top if len(bands.columns) > 9 and not across else None


def _turned(sheet: Sheet, above: list[Line], lines: list[Line], options: TableOptions) -> Layout:
    width = max(at for at, cell in enumerate(lines[0][1]) if cell.strip()) + 1
    rows = [
        cells for cells in map(_cleaned, above) if sum(map(bool, cells)) >= max(width - 1, 2 - (not cells[0]))
    ]
    starts = [
        at for at, cells in enumerate(rows) if _is_heading_word(cells[0]) and not cells[0].endswith(":")
    ]
    corner = " ".join(rows[at][0] for at in starts if len(rows[at][0]) < 24 or at == starts[-1])
    # Of several rows that could name the columns, a title such as `Start wavelength` comes first.
    starts = [at for at in starts if not re.fullmatch(r"[(\[].*[)\]]|nm", rows[at][0])] or starts
    names = rows[starts[-1]] if starts else []
    names = [*names, *[""] * width][:width]
    facts = [cells for cells in rows[starts[-1] + 1 :] if not _is_heading_word(cells[0])] if starts else []

    measured = [at for at in range(1, width) if _QUANTITY.search(names[at])]
    choices = {at: choice.role for at in range(1, width) if (choice := options.choice_for(at, names[at]))}
    kept = [at for at, role in choices.items() if role == "spectrum"]
    if not kept and any(
        _RAW_SIGNAL.fullmatch(name) and not re.fullmatch("sample", name, re.I) for name in names[1:]
    ):
        kept = measured if len(measured) == 1 else []
        if not kept:
            raise InputError(
                "column_needed",
                f"{sheet.name} has the columns {', '.join(names[1:])}. Say which holds the spectrum, as in "
                f'`columns` {{"{names[-1]}": "spectrum"}}.',
            )
    notes = (
        [f"The spectrum is the column {names[kept[0]]}; the others were skipped."] if len(kept) == 1 else []
    )
    single = len(kept) == 1 or (width == 2 and bool(_ONE_SPECTRUM.fullmatch(names[1])))
    again = [at for at in range(1, width) if names[0] and fold(names[at]) == fold(names[0])]
    if any(cells[at : at + 1] != cells[:1] for at in again for _, cells in lines):
        raise InputError(
            "different_tables", f"{sheet.name} has columns of different wavelengths. Send them one by one."
        )
    kept = kept or [at for at in range(1, width) if choices.get(at) != "ignore" and at not in again]
    if single:
        names[kept[0]] = PurePosixPath(sheet.file).stem
        notes.append("A file with one spectrum gives its name to the sample.")

    body = facts + [cells for _, cells in lines if not all(is_missing(cell.strip()) for cell in cells[1:])]
    columns = list(zip_longest(*body, fillvalue=""))
    headings = ["sample" if any(names[1:]) else "", *map(clean, columns[0])] if columns else []
    bands = find_bands(headings)
    if bands is None or not kept:
        raise InputError("no_spectra", f"{sheet.name} lists wavelengths, but no values beside them.")
    bands = Bands(bands.columns, bands.values, bands.unit or unit_in(corner), bands.prefix)
    samples = ((at + 1, [names[at], *columns[at]]) for at in kept)
    return Layout(headings, samples, bands, turned=True, codes_guessed=single, notes=notes)
