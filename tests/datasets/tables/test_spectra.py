import numpy as np
import pytest
from spectral.io import envi

from datasets.files import NamedFile
from datasets.tables import is_table, read_spectra
from tests.datasets.tables.reading import labels, read, refused

SPECTRA = np.float32([[0.1, 0.2, 0.4], [0.3, 0.5, 0.6]])


def across(headings):
    return f"id;{';'.join(headings)}\na;0.1;0.2;0.4\nb;0.3;0.5;0.6\n"


@pytest.mark.parametrize(
    "sheet",
    [
        across(["900.5", "910", "920"]),
        across(["900,5", "910", "920"]),
        across(["x.900.5", "x.910", "x.920"]),
        across(["900.5 nm", "910 nm", "920 nm"]),
        across(["９００．５", "910", "920"]),
        across(["0.9005 µm", "0.91 µm", "0.92 µm"]),
        "id,920,910,900.5\na,0.4,0.2,0.1\nb,0.6,0.5,0.3\n",
        "Wavelength (nm),a,b\n900.5,0.1,0.3\n910,0.2,0.5\n920,0.4,0.6\n",
        "Band,Wavelength,a,b\n1,900.5,0.1,0.3\n2,910,0.2,0.5\n3,920,0.4,0.6\n",
        ",nm,a,b\n0,900.5,0.1,0.3\n1,910,0.2,0.5\n2,920,0.4,0.6\n",
    ],
)
def test_wavelengths_run_across_or_down_in_any_spelling(sheet):
    table = read(sheet, spectra=True)

    assert (table.codes, table.grid.wavelengths_nm.tolist()) == (["a", "b"], [900.5, 910, 920])
    np.testing.assert_array_equal(table.grid.spectra, SPECTRA)


@pytest.mark.parametrize("prefix", ["wl", "B", ""])
def test_band_numbers_are_not_nanometres(prefix):
    sheet = across([f"{prefix}{band}" for band in (1, 2, 3)])

    assert read(sheet, spectra=True).grid.wavelengths_nm is None
    assert read(sheet, spectra=True, wavelengths_nm="900-1000").grid.wavelengths_nm.tolist() == [
        900,
        950,
        1000,
    ]
    assert refused(sheet, spectra=True, wavelengths_nm=[1, 2, 3, 4]).code == "bad_wavelengths"


def test_bands_that_may_be_wavenumbers_are_asked_about():
    sheet = across(["4000", "4500", "5000"])
    assert refused(sheet, spectra=True).code == "wavelength_unit_needed"

    grid = read(sheet, spectra=True, wavelength_unit="cm-1").grid
    assert grid.wavelengths_nm == pytest.approx([2000, 2222.222, 2500])
    np.testing.assert_array_equal(grid.spectra, SPECTRA[:, ::-1])


def test_counts_with_thousands_marks_are_not_taken_for_decimals():
    assert read('id,900,910,920\na,"1,204.5","1,500",980\n', spectra=True).grid.spectra.tolist() == [
        [1204.5, 1500, 980]
    ]


def test_other_columns_stay_labels_on_either_side_of_the_bands():
    table = read("brix,900,910,920,Day 7,id\n12.5,1,2,4,3.5,a\n", spectra=True)

    assert (table.codes, labels(table)) == (["a"], {"brix": [[12.5]], "Day 7": [[3.5]]})


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        ("id,900,910,920\na,1,2,4\nb,1,,4\n", "cell C3 (910) has no value"),
        ("id,900,910,920\na,1,2,4\nb,1,x,4\n", "cell C3 (910) is 'x'"),
        ('id,900,910,920\na,1,2,4\nb,980.5,"1,500",4\n', "may group thousands"),
        ("id,900,91O,920,930\na,1,2,4,3\n", "'91O' stands among the wavelengths"),
        ("id,about 900,910,920,930\na,1,2,4,3\n", "'about 900' stands among the wavelengths"),
        ("id,900 nm,910 nm,910 nm\na,1,2,4\n", "910 twice"),
        ("id,brix\na,1\n", "No wavelengths"),
    ],
)
def test_what_cannot_be_read_is_named(sheet, words):
    assert words in refused(sheet, spectra=True).detail


def test_a_spectral_library_gives_its_names_as_codes(tmp_path):
    header = {
        "spectra names": ["007", "b"],
        "wavelength": [0.9, 0.91, 0.92],
        "wavelength units": "Micrometers",
    }
    envi.SpectralLibrary(SPECTRA, header).save(str(tmp_path / "library"))
    files = [NamedFile(path.name, path) for path in tmp_path.iterdir()]
    library = read_spectra(files)

    assert is_table([file.name for file in files])
    assert (library.samples, library.wavelengths_nm.tolist()) == (["007", "b"], [900, 910, 920])
    np.testing.assert_array_equal(library.spectra, SPECTRA)


def test_wavelength_columns_in_any_order_are_read_by_their_headings():
    shuffled = np.random.default_rng(0).permutation(np.arange(900, 1140, 10))
    table = read(
        f"id,{','.join(map(str, shuffled))}\na,{','.join(map(str, shuffled / 2000))}\n", spectra=True
    )
    assert table.grid.wavelengths_nm.tolist() == sorted(shuffled)
    np.testing.assert_allclose(table.grid.spectra, [table.grid.wavelengths_nm / 2000], rtol=1e-6)
