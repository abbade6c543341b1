"""From files to rows that say which sample they are about, and what was measured."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from datasets.files import NamedFile
from datasets.name_pattern import pattern_fields, read_name
from datasets.problems import InputError
from datasets.tables.cells import Formatted, commonest_spellings, fold, is_missing
from datasets.tables.columns import Column, map_columns
from datasets.tables.encodings import Words
from datasets.tables.envi_sources import LIBRARY_SUFFIXES, is_region_export, library_sheet, regions_sheet
from datasets.tables.grid import Grid, Row, join_grids, read_grid
from datasets.tables.headings import Heading, code_rank
from datasets.tables.options import NAME_LENGTH, NARROWING_LENGTH, TableOptions
from datasets.tables.repeats import check_repeats
from datasets.tables.sheets import UNSAVED_FORMULA, Progress, Sheet, open_sheets
from datasets.tables.stages import find_timepoint, is_stage
from datasets.tables.turned_labels import Known
from datasets.tables.uncounted import spread_headings
from datasets.tables.values import KnownAttribute, Value, check_zeros, dates_of, read_attribute

_NO_CODES = {"", "n/a", "nan", "-", "?", '"', "〃"}  # NA may be someone's code
_REWRITTEN = "as Excel rewrites codes such as 3-4, MAR1 or 1E3: format the column as text and type it again"
_REPLICATE_LETTER = re.compile(r"(.+?)(?:[ _-]|(?<=\d))[a-f]", re.I)


@dataclass
class Table:
    """Lists hold one item for each row of the grid."""

    grid: Grid
    columns: list[Column]
    codes: list[str] | None
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)
    views: list[str] = field(default_factory=list)
    timepoints: list[str] = field(default_factory=list)
    judges: list[str] = field(default_factory=list)
    attributes: dict[str, Heading] = field(default_factory=dict)  # by folded name
    values: list[tuple[Column, list[Value | None]]] = field(default_factory=list)


def is_hidden(name: str) -> bool:
    return PurePosixPath(name).name.lower().startswith((".", "~$", "thumbs.db", "desktop.ini"))


def open_table(
    files: Sequence[NamedFile],
    options: TableOptions,
    *,
    spectra: bool,
    known_names: frozenset[str] = frozenset(),
    known_words: Words = tuple,
    is_known_code: Callable[[str], bool] = lambda _: False,
    progress: Progress = lambda _: None,
) -> Table:
    """Spectra, roles and codes. `read_labels` adds the rest."""
    files = [file for file in files if not is_hidden(file.name)]
    if not files:
        raise InputError("empty_table", "No table was sent.")
    if libraries := [file for file in files if file.name.lower().endswith(LIBRARY_SUFFIXES)]:
        books = [[library_sheet(file, files)] for file in libraries]
    elif all(map(is_region_export, files)):
        books = [[regions_sheet(files, options.encoding)]]
    else:
        each = progress if len(files) == 1 else lambda _: progress(0)
        books = [open_sheets(file, options.encoding, each, known_words) for file in files]
    known = Known(known_names, is_known_code)
    chosen = [_choose_sheet(sheets, options, known, spectra) for sheets in books]
    grid = join_grids([grid for _, grid in chosen])
    spread_headings(grid, options)
    table = Table(grid, map_columns(grid, options, known_names), None, chosen[0][0].title)
    table.sheets = [sheet.title for sheet in books[0] if sheet.title]
    table.codes = _codes(table)
    return table


def _choose_sheet(
    sheets: list[Sheet], options: TableOptions, known: Known, spectra: bool
) -> tuple[Sheet, Grid]:
    titles = ", ".join(str(sheet.title) for sheet in sheets)
    if options.sheet and sheets[0].title is not None:
        named = [sheet for sheet in sheets if fold(str(sheet.title)) == fold(options.sheet)]
        if not named:
            raise InputError(
                "unknown_sheet", f"{sheets[0].file} has no sheet {options.sheet!r}, only {titles}."
            )
        sheets = named[:1]
    readable, refusals = [], []
    for sheet in sheets:
        try:
            readable.append((sheet, read_grid(sheet, options, known, spectra=spectra)))
        except InputError as error:
            if error.code not in ("empty_table", "no_spectra"):
                raise
            refusals.append(error)
    if not readable:
        raise min(refusals, key=lambda error: error.code == "empty_table")
    coded = [one for one in readable if any(code_rank(text) is not None for text in one[1].headings)]
    if len(readable) > 1 and len(coded) == 1 and not (spectra or options.columns):
        readable = coded
        coded[0][1].notes.append(f"Of the sheets {titles}, only {coded[0][0].title} has a column of codes.")
    if len(readable) > 1:
        titles = ", ".join(str(sheet.title) for sheet, _ in readable)
        raise InputError(
            "sheet_needed", f"{sheets[0].file} has several sheets. Give `sheet`, one of: {titles}."
        )
    sheet, grid = readable[0]
    if any(error.code == "no_spectra" for error in refusals):
        grid.notes.append(
            f"Of the sheets {titles}, only {sheet.title} has spectra. Import the others as labels, with "
            "`sheet`."
        )
    return sheet, grid


def _codes(table: Table) -> list[str] | None:
    """As the sheet shows them. Several columns, such as tree and fruit, are joined by a hyphen."""
    columns = [column for column in table.columns if column.role == "sample"]
    for column in columns:
        for row in table.grid.rows:
            if isinstance(cell := row.cells[column.index], Formatted):
                row.cells[column.index] = cell.shown or cell
                if cell.shown is None:
                    row.refuse(column.position, column.text, cell, _REWRITTEN)
    parts = [_texts(table, column, NAME_LENGTH // len(columns)) for column in columns]
    return ["-".join(own) if all(own) else "" for own in zip(*parts, strict=True)] if columns else None


def _texts(table: Table, column: Column, limit: int) -> list[str]:
    texts = [str(row.cells[column.index]) for row in table.grid.rows]
    for row, text in zip(table.grid.rows, texts, strict=True):
        if len(text) > limit or text == UNSAVED_FORMULA or text in ("#REF!", "#N/A", "#VALUE!"):
            row.refuse(column.position, column.text, text, f"but must be text of at most {limit} characters")
    return texts


def read_labels(
    table: Table,
    options: TableOptions,
    known: Mapping[str, KnownAttribute],
    known_timepoints: Collection[str] = (),
) -> None:
    """`known` holds the dataset's attributes by folded name: their kinds and spellings prevail."""
    grid = table.grid
    _check_choices(table, options)
    if table.codes is None and grid.spectra is None:
        first = next((text for text in grid.headings if text), "column A")
        raise InputError(
            "no_code_column",
            f"No column of {grid.name} holds sample codes. Head it `sample`, or name it with `columns`, "
            f'as in {{"{first[:40]}": "sample"}}.',
        )
    find_timepoint(grid, table.columns, known_timepoints)
    table.views, table.timepoints, table.judges = (
        _narrowing(table, role) for role in ("view", "timepoint", "judge")
    )
    dates = dates_of(grid, "timepoint", list(filter(None, table.timepoints)), options)
    table.timepoints = [dates.get(text, text) for text in table.timepoints]
    if table.codes is not None:
        check_repeats(grid, table.columns, table.codes)
        _settle_codes(table, table.codes, options.code_pattern)

    by_attribute = defaultdict(list)
    for column in table.columns:
        if column.role in ("attribute", "mean"):
            by_attribute[fold(column.heading.name)].append(column)
        elif column.role == "timepoint" and is_stage(column):
            by_attribute[fold(column.heading.name)].append(replace(column, role="attribute"))
    for key, columns in by_attribute.items():
        heading, values = read_attribute(grid, columns, options, known.get(key))
        if any(value is not None for own in values for value in own):
            table.attributes[key] = heading
            table.values += zip(columns, values, strict=True)
    check_zeros(grid.name, [(column, own) for column, own in table.values if not _has_zeros(column, known)])


def _has_zeros(column: Column, known: Mapping[str, KnownAttribute]) -> bool:
    attribute = known.get(fold(column.heading.name))
    return attribute is not None and attribute.has_zeros


def _check_choices(table: Table, options: TableOptions) -> None:
    present = {fold(name) for column in table.columns for name in (column.text, f"column {column.letter}")}
    for name, choice in options.columns.items():
        may_be_band = table.grid.spectra is not None and choice.role in ("ignore", "spectrum")
        if fold(name) not in present and not may_be_band:
            listed = ", ".join(filter(None, table.grid.headings[:30]))
            raise InputError("invalid_columns", f"{table.grid.name} has no column {name!r}, only {listed}.")


def _narrowing(table: Table, role: str) -> list[str]:
    column = next((column for column in table.columns if column.role == role), None)
    texts = _texts(table, column, NARROWING_LENGTH) if column else [""] * len(table.grid.rows)
    spellings = commonest_spellings(texts)
    meanings = {text: "" if is_missing(text) else spellings[fold(text)] for text in set(texts)}
    return [meanings[text] for text in texts]


def _settle_codes(table: Table, codes: list[str], pattern: str | None) -> None:
    if pattern and "sample" not in pattern_fields(pattern):
        raise InputError("bad_name_pattern", "`code_pattern` needs {sample}, as in {sample} {view}.")
    for at, row in enumerate(table.grid.rows):
        if codes[at].lower() in _NO_CODES:
            row.problem = row.problem or "it has no sample code"
        elif pattern and (parts := read_name(pattern, codes[at])):
            codes[at] = parts["sample"]
            table.views[at] = parts.get("view", table.views[at])[:NARROWING_LENGTH]
            table.timepoints[at] = parts.get("timepoint", table.timepoints[at])[:NARROWING_LENGTH]
        elif pattern:
            row.problem = row.problem or f"its code {codes[at][:40]!r} does not fit `code_pattern`"
    lettered = [found for code in dict.fromkeys(codes) if (found := _REPLICATE_LETTER.fullmatch(code))]
    stems = Counter(found[1] for found in lettered)
    alike = [found for found in lettered if stems[found[1]] > 1]
    if table.grid.spectra is not None and len(stems) > 1 and len(alike) * 2 > len(set(codes)):
        table.grid.codes_guessed = True
        table.grid.notes.append(
            f"Codes such as {alike[0][0]!r} and {alike[1][0]!r} differ only in their last letter. If these "
            "are replicates of one sample, import with `code_pattern`, such as {sample} {view}, or group "
            "them later."
        )


def refusal(rows: Sequence[Row], remedy: str) -> InputError:
    listed = " ".join(f"In {row.file}, {row.place}: {row.problem}." for row in rows[:3])
    more = f" {len(rows) - 3:,} more rows cannot be read." if len(rows) > 3 else ""
    return InputError("unreadable_rows", f"{listed}{more} {remedy}")
