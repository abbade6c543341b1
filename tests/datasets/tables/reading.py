"""Reads a table as an import does, into plain values that compare."""

import io
import tempfile
from pathlib import Path

import openpyxl
import pytest

from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.tables.options import TableOptions
from datasets.tables.table import open_table, read_labels, refusal


def read(content, *, spectra=False, name="sheet.csv", **options):
    options = TableOptions.model_validate(options)
    with tempfile.TemporaryDirectory() as folder:
        path = content
        if not isinstance(content, Path):
            path = Path(folder, name)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        table = open_table([NamedFile(path.name, path)], options, spectra=spectra)
    read_labels(table, options, {})
    if unreadable := [row for row in table.grid.rows if row.problem]:
        raise refusal(unreadable, "")
    return table


def labels(table):
    """Each attribute's readings, row by row."""
    found = {}
    for column, values in table.values:
        rows = found.setdefault(column.heading.name, [[] for _ in values])
        for row, value in zip(rows, values, strict=True):
            row += [value] if value is not None and column.role == "attribute" else []
    return found


def refused(content, **options):
    with pytest.raises(InputError) as caught:
        read(content, **options)
    return caught.value


def workbook(rows, **other_sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for title, others in other_sheets.items():
        sheet = book.create_sheet(title, 0)
        for row in others:
            sheet.append(row)
    book.save(file)
    return file.getvalue()
