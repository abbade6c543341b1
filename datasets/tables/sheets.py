"""Text files and workbooks as numbered rows of text."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import islice
from xml.etree import ElementTree

import chardet
from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect
from python_calamine import CalamineWorkbook

from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.readers.stored import decoding
from datasets.tables import options as limits
from datasets.tables.cells import number_text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls")
TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".ttt", ".trt", ".tat")
UNSAVED_FORMULA = "#UNSAVED!"

Line = tuple[int, list[str]]  # a row's number as a spreadsheet shows it, and its cells
Progress = Callable[[float], None]

# With more to choose from, the few accents of a short Western sheet pass for Big5 or Arabic.
_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "gb18030", "cp1251", "cp932", "euc_kr"),
]
_PIECE = 2**16
_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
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

    @property
    def name(self) -> str:
        return self.file if self.title is None else f"{self.file}, sheet {self.title}"


def filled(rows: Iterable[list[str]]) -> Iterator[Line]:
    return ((number, row) for number, row in enumerate(rows, 1) if any(cell.strip() for cell in row))


def open_sheets(file: NamedFile, encoding: str | None, progress: Progress) -> list[Sheet]:
    """By content, since instruments save tab-separated text as .xls."""
    with file.path.open("rb") as stream:
        start = stream.read(4)
    if start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        return _workbook_sheets(file)
    _check_limit(file, "bytes", file.path.stat().st_size, limits.MAX_TEXT_BYTES)
    notes = []
    if not encoding and not (encoding := _encoding(file)).lower().startswith(("ascii", "utf")):
        notes.append(f"{file.name} was read as {encoding}. If its words look wrong, give `encoding`.")
    head = list(islice(text_lines(file, encoding), 200))
    separator = _separator(head)

    def lines() -> Iterator[Line]:
        text = text_lines(file, encoding, progress)
        rows = csv.reader((line.strip(" \r\n") for line in text) if separator == " " else text,
                          delimiter=separator, skipinitialspace=True)  # fmt: skip
        try:
            yield from (line for line in filled(rows) if not line[1][0].startswith(("```", "sep=")))
        except csv.Error:
            raise InputError(
                "unreadable_file",
                f"In {file.name}, a quotation mark before line {rows.line_num} is never closed.",
            ) from None

    return [Sheet(file.name, lines, separator=separator, notes=notes)]


def text_lines(file: NamedFile, encoding: str | None, progress: Progress = lambda _: None) -> Iterator[str]:
    encoding = encoding or _encoding(file)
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


def _encoding(file: NamedFile) -> str:
    with file.path.open("rb") as stream:
        pieces = iter(lambda: stream.read(_PIECE) + stream.readline(_PIECE), b"")
        telling = next((piece for piece in pieces if not piece.isascii() or piece.count(0) > 3), b"a")
    encoding = chardet.detect(telling, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("unreadable_file", f"{file.name} is not a table. Send CSV, TSV, XLSX or XLS.")
    return encoding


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
        faults = _faulty_cells(file) if zipfile.is_zipfile(file.path) else {}
        with file.path.open("rb") as stream:
            workbook = CalamineWorkbook.from_filelike(stream)

    def lines(title: str) -> Iterator[Line]:
        with decoding(file.name, "an Excel workbook"):
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=True)
            rows = sheet.to_python(skip_empty_area=False)
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
        for (down, across), fault in faults.get(title, {}).items():
            rows += [[] for _ in range(down + 1 - len(rows))]
            rows[down] += [""] * (across + 1 - len(rows[down]))
            rows[down][across] = fault
        return filled([_text(value) for value in row] for row in rows)

    return [Sheet(file.name, partial(lines, title), title) for title in workbook.sheet_names]


def _text(value: object) -> str:
    if isinstance(value, float):
        return number_text(value)
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)


def _faulty_cells(file: NamedFile) -> dict[str, dict[tuple[int, int], str]]:
    """By sheet, the errors and the formulas with no saved value, which calamine takes for blanks."""
    faults: dict[str, dict[tuple[int, int], str]] = {}
    with zipfile.ZipFile(file.path) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
        _check_limit(file, "bytes unpacked", size, limits.MAX_WORKBOOK_BYTES)
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        parts = {link.get("Id"): link.attrib["Target"].lstrip("/").removeprefix("xl/") for link in links}
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
            link = next(value for key, value in sheet.items() if key.endswith("}id"))
            xml = archive.read(f"xl/{parts[link]}")
            # calamine makes room for every cell up to the furthest one.
            columns, last_row = {b"A"}, b"1"
            for cell in _CELL.finditer(xml):
                columns.add(cell[1])
                last_row = cell[2]
            extent = (max(map(_column_index, columns)) + 1) * int(last_row)
            _check_limit(file, "cells up to its furthest one", extent, limits.MAX_WORKBOOK_CELLS)
            found = _ERROR.findall(xml) if b't="e"' in xml else []
            found += [(*at, UNSAVED_FORMULA.encode()) for at in _UNSAVED.findall(xml)] if b"<f" in xml else []
            faults[sheet.attrib["name"]] = {
                (int(row) - 1, _column_index(column)): text.decode() for column, row, text in found
            }
    return faults


def _column_index(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1
