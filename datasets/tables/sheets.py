"""Text files and workbooks as numbered rows of text."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import cache, partial
from itertools import chain, islice
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook

from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.readers.stored import decoding
from datasets.tables import options as limits
from datasets.tables.cells import Formatted, number_text
from datasets.tables.encodings import Words, encoding_of
from datasets.tables.number_formats import Place, formatted, xls_cells, xlsx_styles

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls")
TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".ttt", ".trt", ".tat")
UNSAVED_FORMULA = "#UNSAVED!"

Line = tuple[int, list[str]]  # a row's number as a spreadsheet shows it, and its cells
Progress = Callable[[float], None]

_HEADER_ROWS = 30  # in which cells merged across are looked for
_LAST_LINE = "\x1e"  # follows the text, and is swallowed by a quotation mark that is never closed
_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?(?<=\s)r\s*=\s*["']([A-Za-z]{1,8})(\d+)["'][^>]*(?<!/)>""")
_STYLED = rb'<(?:\w+:)?c r="(?=%b)([A-Z]{1,3})(\d+)"[^>]* s="(%b)"'
_MOST_FORMATTED = 10**6  # cells. A larger sheet is mostly spectra, and only its edges hold codes and labels.
_EDGES = rb'A?[A-Z]\d|[A-Z]+\d\d?"'
_ERROR = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]* t="e"[^>]*>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?<v>([^<]+)')
_UNSAVED = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)(?!<v>[^<])'
)


@dataclass
class Sheet:
    file: str
    lines: Callable[[], Iterator[Line]]  # those that are not empty
    title: str | None = None
    separator: str | None = None
    notes: list[str] = field(default_factory=list)
    codes_guessed: bool = False
    merged: set[Place] = field(default_factory=set)  # cells that continue the one to their left, once read

    @property
    def name(self) -> str:
        return self.file if self.title is None else f"{self.file}, sheet {self.title}"


def filled(rows: Iterable[list[str]]) -> Iterator[Line]:
    return ((number, row) for number, row in enumerate(rows, 1) if any(cell.strip() for cell in row))


def open_sheets(
    file: NamedFile, encoding: str | None, progress: Progress, known_words: Words = tuple
) -> list[Sheet]:
    """By content, since instruments save tab-separated text as .xls."""
    with file.path.open("rb") as stream:
        start = stream.read(4)
    if start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        return _workbook_sheets(file)
    _check_limit(file, "bytes", file.path.stat().st_size, limits.MAX_TEXT_BYTES)
    notes = []
    if not encoding and not (encoding := encoding_of(file, known_words)).lower().startswith(("ascii", "utf")):
        notes.append(f"{file.name} was read as {encoding}. If its words look wrong, give `encoding`.")
    head = list(islice(text_lines(file, encoding), 200))
    separator = _separator(head)

    def lines() -> Iterator[Line]:
        text = chain(text_lines(file, encoding, progress), [_LAST_LINE])
        rows = csv.reader((line.strip(" \r\n") for line in text) if separator == " " else text,
                          delimiter=separator, skipinitialspace=True)  # fmt: skip
        number = 0
        with suppress(csv.Error):  # a cell grew too long
            for number, cells in enumerate(rows, 1):
                if cells == [_LAST_LINE]:
                    return
                if cells and cells[-1].endswith(_LAST_LINE):
                    number -= 1
                elif any(cell.strip() for cell in cells) and not cells[0].startswith(("```", "sep=")):
                    yield number, cells
        raise InputError(
            "unreadable_file", f"In {file.name}, a quotation mark in row {number + 1} is never closed."
        )

    return [Sheet(file.name, lines, separator=separator, notes=notes)]


def text_lines(file: NamedFile, encoding: str | None, progress: Progress = lambda _: None) -> Iterator[str]:
    encoding = encoding or encoding_of(file)
    size = file.path.stat().st_size
    try:
        with file.path.open("rb") as raw, io.TextIOWrapper(raw, encoding) as stream:
            for count, line in enumerate(stream):
                if count % 256 == 0:
                    progress(raw.tell() / size)
                yield line if count else line.removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise InputError(
            "wrong_encoding",
            f"{file.name} is not text in the encoding {encoding[:40]!r}. Give its `encoding`, such as gbk or "
            "cp1252, or save it as XLSX.",
        ) from None


def _separator(head: list[str]) -> str:
    if head and (stated := re.match(r'"?sep=([^"\n])', head[0])):
        return stated[1]
    # The last lines, since titles follow no dialect.
    sample = "".join([line for line in head if line.strip(" \t\n,;`")][-6:])
    present = [mark for mark in "\t;,|" if mark in sample] or [
        " " if re.search(r"\d +[-\d]", sample) else ","
    ]
    if len(present) == 1:
        return present[0]
    from clevercsv.consistency import ConsistencyDetector  # slow to import, and every command would wait
    from clevercsv.dialect import SimpleDialect

    dialects = [SimpleDialect(mark, '"', "") for mark in present]
    with decoding("The file", "a table"):
        scores = ConsistencyDetector(skip=False).compute_consistency_scores(sample, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def _check_limit(file: NamedFile, what: str, found: int, limit: int) -> None:
    if found > limit:
        raise InputError(
            "too_large",
            f"{file.name} has {found:,} {what}, and the limit is {limit:,}. Split it into CSV files.",
        )


def _workbook_sheets(file: NamedFile) -> list[Sheet]:
    with decoding(file.name, "an Excel workbook without a password"):
        found = _xlsx_cells(file) if zipfile.is_zipfile(file.path) else xls_cells(file.path)
        special = {title: (faults, formats) for title, faults, formats in found}
        with file.path.open("rb") as stream:
            workbook = CalamineWorkbook.from_filelike(stream)

    def lines(title: str, merged: set[Place]) -> Iterator[Line]:
        with decoding(file.name, "an Excel workbook"):
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=True)
            rows = sheet.to_python(skip_empty_area=False)
        faults, formats = special.get(title, ({}, {}))
        for (down, across), form in formats.items():
            if (
                down < len(rows)
                and across < len(rows[down])
                and type(value := rows[down][across]) in (int, float)
            ):
                rows[down][across] = formatted(float(value), form)  # type: ignore[arg-type]
        for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
            for down in range(top, min(bottom + 1, _HEADER_ROWS)):
                merged.update((down, across) for across in range(left + 1, right + 1))
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
        for (down, across), fault in faults.items():
            rows += [[] for _ in range(down + 1 - len(rows))]
            rows[down] += [""] * (across + 1 - len(rows[down]))
            rows[down][across] = fault
        return filled([_text(value) for value in row] for row in rows)

    spans = {title: set[Place]() for title in workbook.sheet_names}
    return [Sheet(file.name, partial(lines, title, own), title, merged=own) for title, own in spans.items()]


def _text(value: object) -> str:
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, date):
        text = str(value).removesuffix(" 00:00:00")
        return text if ":" in text else Formatted(text, None)
    return value if isinstance(value, str) else str(value)


def _xlsx_cells(file: NamedFile) -> Iterator[tuple[str, dict[Place, str], dict[Place, str]]]:
    """What calamine leaves out: each sheet's errors and formulas with no saved value, and its formats."""
    with zipfile.ZipFile(file.path) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
        _check_limit(file, "bytes unpacked", size, limits.MAX_WORKBOOK_BYTES)
        styles = xlsx_styles(archive)
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        parts = {link.get("Id"): link.attrib["Target"].lstrip("/").removeprefix("xl/") for link in links}
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
            link = next(value for key, value in sheet.items() if key.endswith("}id"))
            xml = archive.read(f"xl/{parts[link]}")
            # calamine makes room for every cell up to the furthest one.
            columns, last_row = {b"A"}, 1
            for cell in _CELL.finditer(xml):  # which need not come in order
                columns.add(cell[1].upper())
                last_row = max(last_row, int(cell[2]))
            extent = (max(map(_column_index, columns)) + 1) * last_row
            _check_limit(file, "cells up to its furthest one", extent, limits.MAX_WORKBOOK_CELLS)
            found = _ERROR.findall(xml) if b't="e"' in xml else []
            found += [(*at, UNSAVED_FORMULA.encode()) for at in _UNSAVED.findall(xml)] if b"<f" in xml else []
            faults = {(int(row) - 1, _column_index(column)): text.decode() for column, row, text in found}
            where = _EDGES if extent > _MOST_FORMATTED else b""
            styled = re.finditer(_STYLED % (where, b"|".join(styles)), xml) if styles else ()
            formats = {(int(cell[2]) - 1, _column_index(cell[1])): styles[cell[3]] for cell in styled}
            yield sheet.attrib["name"], faults, formats


@cache
def _column_index(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1
