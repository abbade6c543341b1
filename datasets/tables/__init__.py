"""Spreadsheets of labels and spectra, as labs save them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.tables.cells import fold
from datasets.tables.envi_sources import LIBRARY_SUFFIXES
from datasets.tables.options import TableOptions
from datasets.tables.sheets import TEXT_SUFFIXES, WORKBOOK_SUFFIXES
from datasets.tables.table import is_hidden, open_table, read_labels, refusal

__all__ = ["Spectra", "describe_table", "is_table", "read_spectra"]

_ROLE_WORDS = {"sample": "the sample code", "attribute": "empty", "ignore": "skipped"}


@dataclass(frozen=True, eq=False)
class Spectra:
    spectra: NDArray[np.float32]  # row, band
    wavelengths_nm: NDArray[np.float64] | None  # ascending
    samples: list[str] | None
    notes: list[str]


def is_table(names: Sequence[str]) -> bool:
    """Whether these files hold spectra or labels. A cube with a CSV beside it is a scan."""
    names = [name.lower() for name in names if not is_hidden(name)]
    if any(name.endswith(LIBRARY_SUFFIXES) for name in names):
        return True
    return bool(names) and all(name.endswith(TEXT_SUFFIXES + WORKBOOK_SUFFIXES) for name in names)


def read_spectra(
    files: Sequence[NamedFile],
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    wavelengths_nm: Sequence[float] | None = None,
    wavelength_unit: str | None = None,
) -> Spectra:
    """Columns other than bands and codes are ignored. `wavelengths_nm` serves only a file that has none."""
    options = TableOptions.model_validate(
        {
            "sheet": sheet,
            "encoding": encoding,
            "wavelengths_nm": None if wavelengths_nm is None else list(wavelengths_nm),
            "wavelength_unit": wavelength_unit,
        }
    )
    table = open_table(files, options, spectra=True)
    grid = table.grid
    if unreadable := [row for row in grid.rows if row.problem]:
        raise refusal(unreadable, "Correct or remove them.")
    assert grid.spectra is not None
    return Spectra(grid.spectra, grid.wavelengths_nm, table.codes, grid.notes)


def describe_table(
    files: Sequence[NamedFile], *, sheet: str | None = None, encoding: str | None = None
) -> dict[str, Any]:
    """A table's spectra or, if it has no bands, its samples and each column's role."""
    try:
        read = read_spectra(files, sheet=sheet, encoding=encoding)
    except InputError as error:
        if error.code != "no_spectra":
            raise
        return _describe_labels(files, TableOptions(sheet=sheet, encoding=encoding), error)
    rows, bands = read.spectra.shape
    wavelengths = None if read.wavelengths_nm is None else read.wavelengths_nm.tolist()
    return {
        "format": "table",
        "rows": rows,
        "bands": bands,
        "wavelengths_nm": wavelengths,
        "notes": read.notes,
    }


def _describe_labels(files: Sequence[NamedFile], options: TableOptions, why: InputError) -> dict[str, Any]:
    table = open_table(files, options, spectra=False)
    if table.codes is None or table.grid.has_bands:
        raise why
    read_labels(table, options, {})
    if unreadable := [row for row in table.grid.rows if row.problem]:
        raise refusal(unreadable, "Correct or remove them.")
    codes = list(dict.fromkeys(table.codes))
    notes = [f"It has no spectra, and labels {len(codes):,} samples, such as {', '.join(codes[:3])}."]
    for column in table.columns:
        heading = table.attributes.get(fold(column.heading.name)) if column.role == "attribute" else None
        meaning = f"the {heading.kind} {heading.name}" if heading else _ROLE_WORDS.get(column.role)
        notes += [f"{column.text} is {meaning or f'the {column.role}'}."] if column.text else []
    return {"format": "labels", "rows": len(table.grid.rows), "bands": 0, "wavelengths_nm": None} | {
        "notes": notes + table.grid.notes
    }
