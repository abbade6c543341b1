"""The body of one or several sheets: spectra as numbers, and all other cells still as text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from datasets.limits import MAX_BANDS
from datasets.problems import InputError
from datasets.tables.bands import UNKNOWN_BAND, wavelengths_of
from datasets.tables.cells import (
    AMBIGUOUS_MARK,
    clean,
    column_letter,
    decimal_marks,
    fold,
    grouped_decimal,
    is_ambiguous,
    is_missing,
    number,
)
from datasets.tables.headings import code_rank, is_summary_row
from datasets.tables.layout import Layout
from datasets.tables.options import MAX_ATTRIBUTES, MAX_ROWS, TableOptions
from datasets.tables.orientation import find_layout
from datasets.tables.sheets import UNSAVED_FORMULA, Sheet
from datasets.tables.turned_labels import Known


@dataclass(slots=True)
class Row:
    file: str
    number: int
    cells: list[str]
    turned: bool = False
    problem: str = ""
    is_over_header: bool = False  # which is written again below it

    @property
    def place(self) -> str:
        return f"column {column_letter(self.number - 1)}" if self.turned else f"row {self.number}"

    def refuse(self, column: int, heading: str, text: str, fault: str) -> None:
        cell = heading if self.turned else f"cell {column_letter(column)}{self.number} ({heading})"
        if text == UNSAVED_FORMULA:
            fault = "is a formula with no saved value: open the file in Excel and save it again"
        elif text:
            fault = f"is {text[:40]!r}, {fault}"
        self.problem = self.problem or f"{cell} {fault}"


@dataclass
class Grid:
    name: str
    headings: list[str]  # of the columns that are not bands
    positions: list[int]  # theirs in the sheet
    rows: list[Row]
    notes: list[str]
    marks: set[str] = field(default_factory=set)  # the decimal marks in use
    spectra: NDArray[np.float32] | None = None  # row, band
    wavelengths_nm: NDArray[np.float64] | None = None  # ascending
    wavelengths_waived: bool = False
    has_bands: bool = False  # even if they were skipped
    codes_guessed: bool = False
    merged: set[int] = field(default_factory=set)  # positions whose heading is merged with the one before


def read_grid(sheet: Sheet, options: TableOptions, known: Known, *, spectra: bool) -> Grid:
    layout = find_layout(sheet, options, known, spectra=spectra)
    headings, banded = layout.headings, layout.bands.columns if layout.bands else []
    positions = sorted(set(range(len(headings))) - set(banded))
    grid = Grid(sheet.name, [headings[at] for at in positions], positions, [], [*sheet.notes, *layout.notes])
    grid.codes_guessed = sheet.codes_guessed or layout.codes_guessed
    grid.has_bands, grid.merged = bool(banded), layout.merged
    if sum(map(bool, grid.headings)) > MAX_ATTRIBUTES or len(banded) > MAX_BANDS:
        raise InputError(
            "too_large",
            f"{sheet.name} is over the limit of {MAX_BANDS:,} bands and {MAX_ATTRIBUTES} other columns.",
        )
    if banded and not spectra:
        grid.notes.append(
            f"{len(banded)} columns of spectra were skipped. Import the file as spectra to keep them."
        )
    picks = _band_columns(grid, layout, options) if spectra else []
    pick: Callable[[list[str]], Sequence[str]] = itemgetter(*picks) if picks else lambda _: ()
    ranks = [
        (rank, at) for at, heading in enumerate(grid.headings) if (rank := code_rank(heading)) is not None
    ]
    code_at = min(ranks, default=(0, 0))[1]
    width = max((at for at, heading in enumerate(headings) if heading), default=0) + 1
    values, in_summary = bytearray(), False
    for line_number, cells in layout.lines:
        cells += [""] * (len(headings) - len(cells))
        row = Row(sheet.name, line_number, [clean(cells[at]) for at in positions], layout.turned)
        code = (row.cells[code_at] or row.cells[0]) if positions else ""
        is_remark = code.count(" ") > 2 and sum(1 for cell in cells if cell.strip()) == 1
        is_header = bool(code) and row.cells == grid.headings
        in_summary = is_summary_row(code) or (in_summary and code.lower() in ("n", "se", "sem", "cv"))
        if (is_remark or in_summary) and known.is_code(row.cells[code_at]):
            is_remark = in_summary = False
        if is_header and grid.rows:
            grid.rows[-1].is_over_header = True
        if is_remark or in_summary or is_header:
            grid.notes.append(
                f"{row.place[0].upper() + row.place[1:]} ({code[:40]}) is not a sample, and was skipped."
            )
            continue
        if sheet.separator and any(cell.strip() for cell in cells[len(headings) if width > 1 else width :]):
            row.problem = (
                "it has more cells than the header: put quotes round any value that holds the separator"
            )
        if picks:
            values += _spectrum(pick(cells), picks, headings, row, options).tobytes()
            if not grid.rows:
                grid.marks = decimal_marks(map(clean, pick(cells)))
        grid.rows.append(row)
        if len(grid.rows) > MAX_ROWS:
            raise InputError("too_large", f"{sheet.name} has over {MAX_ROWS:,} rows. Split it up.")
    if not grid.rows:
        raise InputError("empty_table", f"{sheet.name} has a header, but no rows below it.")
    grid.marks |= decimal_marks(cell for row in grid.rows[:2000] for cell in row.cells)
    grid.marks = grid.marks or {";": {",", "."}, None: {"."}}.get(sheet.separator, set())
    if picks:
        grid.spectra = np.frombuffer(values, np.float32).reshape(len(grid.rows), -1)
        _settle_gaps(grid, picks, headings)
        if padded := int(((grid.spectra[:, :3] == 0).all(1) | (grid.spectra[:, -3:] == 0).all(1)).sum()):
            grid.notes.append(
                f"{padded:,} spectra begin or end with a run of zeros, as some instruments pad them. The "
                "zeros were kept, so leave those bands out when training."
            )
    return grid


def _band_columns(grid: Grid, layout: Layout, options: TableOptions) -> list[int]:
    """In ascending order of wavelength."""
    bands, headings = layout.bands, layout.headings
    assert bands is not None
    choices = (
        {at: options.choice_for(at, heading) for at, heading in enumerate(headings)}
        if options.columns
        else {}
    )
    for at in grid.positions:
        if bands.is_strayed(at, headings[at]) and not choices.get(at):
            raise InputError(
                "bad_wavelengths",
                f"In {grid.name}, {headings[at][:40]!r} stands among the wavelengths but is not written "
                f'like them. Correct it, or skip it with `columns` {{"{headings[at][:40]}": "ignore"}}.',
            )
    wavelengths, notes = wavelengths_of(bands, grid.name, options)
    grid.notes += notes
    order = np.argsort(bands.values if wavelengths is None else wavelengths, kind="stable")
    order = order[
        [not ((choice := choices.get(bands.columns[at])) and choice.role == "ignore") for at in order]
    ]
    if len(order) < 2:
        raise InputError("no_spectra", f"`columns` leaves fewer than two bands of {grid.name}.")
    if wavelengths is not None:
        grid.wavelengths_nm = wavelengths[order]
        for twice in np.flatnonzero(np.diff(grid.wavelengths_nm) == 0):
            letter = column_letter(bands.columns[order[twice + 1]])
            raise InputError(
                "bad_wavelengths",
                f"{grid.name} has the wavelength {grid.wavelengths_nm[twice]:g} twice. Correct it, or "
                f'skip one with `columns` {{"column {letter}": "ignore"}}.',
            )
    grid.wavelengths_waived = options.wavelengths_nm == "none" or bands.prefix == fold(UNKNOWN_BAND)
    return [bands.columns[at] for at in order]


def _spectrum(
    cells: Sequence[str], picks: list[int], headings: list[str], row: Row, options: TableOptions
) -> NDArray[np.float32]:
    """NaN where a value is missing."""
    try:
        if options.decimal:
            raise ValueError  # the other mark then groups thousands
        try:
            values = np.array(cells, np.float64)
        except ValueError:
            if "." in "".join(cells):
                raise  # a comma may then group thousands
            values = np.array([cell.replace(",", ".") for cell in cells], np.float64)
    except ValueError:
        values, texts = np.full(len(cells), np.nan), list(map(clean, cells))
        decimal, marks = options.decimal or grouped_decimal(texts), decimal_marks(texts)
        for band, text in enumerate(texts):
            if not decimal and marks and is_ambiguous(text, marks):
                row.refuse(picks[band], headings[picks[band]], text, AMBIGUOUS_MARK)
            elif (value := number(text, decimal)) is not None:
                values[band] = value
            elif not is_missing(text, among_numbers=True):
                row.refuse(picks[band], headings[picks[band]], text, "which is not a number")
    return np.where(np.abs(values) < 1e38, values, np.nan).astype(np.float32)


def _settle_gaps(grid: Grid, picks: list[int], headings: list[str]) -> None:
    assert grid.spectra is not None
    gaps = np.isnan(grid.spectra)
    kept = ~gaps.all(axis=0)
    if kept.sum() < 2:
        cause = next((f": in {row.place}, {row.problem}" for row in grid.rows if row.problem), "")
        raise InputError("no_spectra", f"{grid.name} has wavelengths, but no numbers for them{cause}.")
    gaps &= kept
    for at in np.flatnonzero(gaps.any(axis=1)):
        column = picks[int(gaps[at].argmax())]
        grid.rows[at].refuse(column, headings[column], "", "has no value, which leaves a gap in the spectrum")
    if not kept.all():
        grid.notes.append(f"{(~kept).sum()} bands have no value in any spectrum, and were left out.")
        grid.spectra = grid.spectra[:, kept]
        grid.wavelengths_nm = None if grid.wavelengths_nm is None else grid.wavelengths_nm[kept]


def join_grids(grids: list[Grid]) -> Grid:
    first = grids[0]
    for grid in grids[1:]:
        if list(map(fold, grid.headings)) != list(map(fold, first.headings)) or _bands(grid) != _bands(first):
            raise InputError(
                "different_tables",
                f"{grid.name} has other columns or bands than {first.name}. Send them one by one.",
            )
        first.rows += grid.rows
        first.marks |= grid.marks
        first.notes += grid.notes
    if first.spectra is not None and len(grids) > 1:
        first.spectra = np.concatenate([grid.spectra for grid in grids if grid.spectra is not None])
    first.notes = list(dict.fromkeys(first.notes))
    return first


def _bands(grid: Grid) -> object:
    if grid.wavelengths_nm is not None:
        return grid.wavelengths_nm.tolist()
    return None if grid.spectra is None else grid.spectra.shape[1]
