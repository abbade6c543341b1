"""Rows as a CSV or XLSX download, in which text stays text."""

import csv
import io
import math
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import xlsxwriter
from django.http import FileResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from zipstream import ZIP_DEFLATED, ZipStream

from datasets.problems import InputError
from datasets.tables.cells import guarded, number_text
from inspection import store
from inspection.models import Dataset
from inspection.services.archive import archive_entries

FORMATS = ("csv", "xlsx")
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

Rows = Iterable[Sequence[object]]

_XLSX_ROWS, _XLSX_COLUMNS = 1_048_576, 16_384


def export(name: str, format: str, header: Sequence[object], rows: Rows) -> StreamingHttpResponse:
    """`name` has no extension. Numbers stay numbers, None is a blank, and all else becomes text."""
    if format not in FORMATS:
        raise InputError("unknown_format", f"Choose a format from {', '.join(FORMATS)}.")
    if format == "xlsx":
        return _xlsx_response(f"{name}.xlsx", header, rows)
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.csv")}
    return StreamingHttpResponse(
        csv_pieces(header, rows), content_type="text/csv; charset=utf-8", headers=headers
    )


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def csv_pieces(header: Sequence[object], rows: Rows) -> Iterator[bytes]:
    text = io.StringIO()
    text.write("\ufeff")  # without it, Excel does not read UTF-8
    writer = csv.writer(text)
    for row in chain([header], rows):
        writer.writerow(map(_csv_cell, row))
        if text.tell() > store.PIECE_BYTES:
            yield text.getvalue().encode()
            text.seek(0)
            text.truncate()
    yield text.getvalue().encode()


def _csv_cell(value: object) -> object:
    if isinstance(value, float):
        return number_text(float(value)) if math.isfinite(value) else ""
    return value if value is None or _is_number(value) else guarded(str(value))


def _xlsx_response(name: str, header: Sequence[object], rows: Rows) -> FileResponse:
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    with (
        store.scratch_folder() as folder,
        xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as book,
    ):
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, 0, 18, book.add_format({"num_format": "@"}))  # so that a typed 007 stays 007
        bold = book.add_format({"bold": True})
        for down, row in enumerate(chain([header], rows)):
            if down == _XLSX_ROWS or len(row) > _XLSX_COLUMNS:
                raise InputError("too_large", "This table is too large for XLSX. Export it as CSV.")
            for across, value in enumerate(row):
                if _is_number(value):
                    if math.isfinite(value):  # type: ignore[arg-type]
                        sheet.write_number(down, across, value, None if down else bold)
                elif value not in (None, ""):
                    sheet.write_string(down, across, str(value), None if down else bold)
    file.seek(0)
    return FileResponse(file, filename=name, as_attachment=True, content_type=XLSX_TYPE)


def archive_response(dataset: Dataset) -> StreamingHttpResponse:
    def pieces() -> Iterator[bytes]:
        archive = ZipStream()
        for name, content in archive_entries(dataset):
            if isinstance(content, Path):
                archive.add_path(content, name)
            elif isinstance(content, bytes):
                archive.add(content, name)
            else:
                archive.add(csv_pieces(*content), name, compress_type=ZIP_DEFLATED)
            yield from archive.all_files()
        yield from archive.footer()

    headers = {"Content-Disposition": content_disposition_header(True, f"{dataset.name}.zip")}
    return StreamingHttpResponse(pieces(), content_type="application/zip", headers=headers)
