"""Spreadsheets of labels and spectra, as labs save them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from datasets.files import NamedFile
from datasets.tables.envi_sources import LIBRARY_SUFFIXES
from datasets.tables.options import TableOptions
from datasets.tables.sheets import TEXT_SUFFIXES, WORKBOOK_SUFFIXES
from datasets.tables.table import is_hidden, open_table, refusal

__all__ = ["Spectra", "is_table", "read_spectra"]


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
