"""Which way a sheet runs: a sample to a row, or to a column."""

from dataclasses import replace
from itertools import chain, islice

from datasets.problems import InputError
from datasets.tables.header_rows import upright
from datasets.tables.layout import Layout
from datasets.tables.options import MAX_COLUMNS, ColumnChoice, TableOptions
from datasets.tables.sheets import Sheet
from datasets.tables.turned_labels import Known, row_of_codes, turned
from datasets.tables.turned_spectra import (
    is_counted_before_wavelengths,
    running_down,
    top_of_wavelength_column,
)

_HEAD_LINES = 120


def find_layout(sheet: Sheet, options: TableOptions, known: Known, *, spectra: bool) -> Layout:
    rest = sheet.lines()
    head = list(islice(rest, _HEAD_LINES))
    if not head:
        raise InputError("empty_table", f"{sheet.name} is empty.")
    if max(len(cells) for _, cells in head) > MAX_COLUMNS:
        raise InputError("too_large", f"{sheet.name} has over {MAX_COLUMNS:,} columns. Split it up.")
    if spectra and is_counted_before_wavelengths(head):
        swapped = [(row, [*cells[1::-1], *cells[2:]]) for row, cells in chain(head, rest)]
        counter_skipped = options.columns | {"column B": ColumnChoice(role="ignore")}
        options = options.model_copy(update={"columns": counter_skipped})
        return find_layout(replace(sheet, lines=lambda: iter(swapped)), options, known, spectra=True)
    if spectra and (top := top_of_wavelength_column(head)) is not None:
        return running_down(sheet, head[:top], [*head[top:], *rest], options)
    if (across := row_of_codes(sheet, head, known, None if spectra else options)) is None:
        return upright(sheet, head, rest, options, spectra)
    sheet = turned(sheet, across)
    rest = sheet.lines()
    layout = upright(sheet, list(islice(rest, _HEAD_LINES)), rest, options, spectra)
    note = f"In {sheet.name}, the codes run across row {across}, so each column was read as a sample."
    return replace(layout, turned=True, notes=[note, *layout.notes])
