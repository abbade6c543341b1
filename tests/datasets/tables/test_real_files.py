"""Spreadsheets as labs saved them, against the readings that their sources list."""

import csv

import numpy as np
import pytest

from datasets.files import NamedFile
from datasets.tables import read_spectra
from tests.datasets.tables.reading import labels, read, refused
from tests.real_data import REAL_DATA, needs_real_data

pytestmark = needs_real_data

TABLES = REAL_DATA / "formats" / "tables"


def rows_of(path, **dialect):
    return list(csv.DictReader(path.read_text().splitlines(), **dialect))


def test_each_table_gives_its_listed_reading_with_no_options():
    for listed in rows_of(TABLES / "SOURCES.tsv", delimiter="\t"):
        grid = read(TABLES / listed["file"], spectra=True).grid
        ends = sorted(float(listed[end]) for end in ("first_nm", "last_nm") if listed[end])

        assert grid.spectra.shape == (int(listed["n_spectra"]), int(listed["n_bands"])), listed["file"]
        found = [] if grid.wavelengths_nm is None else grid.wavelengths_nm[[0, -1]].tolist()
        assert found == pytest.approx(ends, abs=0.001), listed["file"]


def test_each_public_spectra_table_reads_as_the_csv_module_reads_it():
    paths = sorted((REAL_DATA / "spectra").glob("*/*.csv"))
    assert paths
    for path in paths:
        table, rows = read(path, spectra=True), rows_of(path)
        bands = sorted((heading for heading in rows[0] if heading[0].isdigit()), key=float)

        assert table.codes == [row["sample_id"] for row in rows]
        assert table.grid.wavelengths_nm.tolist() == list(map(float, bands))
        np.testing.assert_array_equal(
            table.grid.spectra, np.float32([[row[nm] for nm in bands] for row in rows])
        )


@pytest.mark.parametrize(
    ("name", "column"),
    [("avocado_nirscan_single.csv", "Absorbance"), ("avantes_decimal_comma.ttt", "Transmittance")],
)
def test_an_instruments_file_gives_its_result_and_not_its_raw_signals(name, column):
    assert f"is the column {column}" in read(TABLES / name, spectra=True).grid.notes[0]


def test_mangoes_measured_green_and_ripe_are_not_averaged():
    table = read(TABLES / "mango_many_references.xlsx", spectra=True)
    rows = zip(table.codes, table.timepoints, labels(table)["TSS"], strict=True)

    assert [row[1:] for row in rows if row[0] == "T11B1"] == [("0", [8.65]), ("1", [11.45])]


def test_zeros_that_are_no_measurements_are_never_taken_in_silence():
    forage = TABLES / "forage_three_sheets.xlsx"
    assert '{"dm": {"missing": "0"}' in refused(forage, sheet="Y").detail
    assert labels(read(forage, sheet="Y", columns={name: {"missing": "0"} for name in ("dm", "ash")}))["dm"][
        :3
    ] == [
        [89.43],
        [],
        [],
    ]
    assert "run of zeros" in read(TABLES / "mango_anderson_26rows.csv", spectra=True).grid.notes[0]


@pytest.mark.parametrize("header", ["vegSpec.sli.hdr", "library_berlin.hdr"])
def test_spectral_libraries_read_as_spectral_reads_them(header):
    from spectral.io import envi

    folder = REAL_DATA / "formats" / "envi-files" / "speclib"
    paths = [folder / header, folder / f"{header.split('.')[0]}.sli"]
    ours, theirs = read_spectra([NamedFile(path.name, path) for path in paths]), envi.open(*map(str, paths))
    scale = float(theirs.metadata.get("reflectance scale factor", 1))
    measured = ~np.isnan(theirs.spectra).all(axis=0)

    assert ours.samples == theirs.names
    np.testing.assert_allclose(ours.spectra, theirs.spectra[:, measured] / scale, rtol=1e-6)
