import io
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from tests.datasets.tables.reading import labels, read, refused, workbook

XLS = Path(__file__).with_name("labels.xls")


def with_format(rows, cell, form):
    book, file = openpyxl.load_workbook(io.BytesIO(workbook(rows))), io.BytesIO()
    book.active[cell].number_format = form
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("value", "form", "code"),
    [
        (7, "000", "007"),
        (1234, "000", "1234"),
        (7, '"S-"000', "S-007"),
        (7, r"\A00;@", "A07"),
        (107, "00-00", "01-07"),
        (1.1, "0.00", "1.10"),
        (1.125, "0.00", "1.125"),
        (7, "0.00", "7"),
    ],
)
def test_a_code_is_what_its_cell_shows_and_a_reading_is_what_it_holds(value, form, code):
    rows = [["sample", "pH"], [value, value], [7, 3]]

    assert read(with_format(rows, "A2", form)).codes == [code, "7"]
    assert labels(read(with_format(rows, "B2", form))) == {"pH": [[value], [3]]}


def test_codes_over_spectra_that_run_down_are_what_their_cells_show():
    rows = [["nm", 7, 8], [900, 0.1, 0.2], [902, 0.3, 0.4], [904, 0.5, 0.6]]

    assert read(with_format(rows, "B1", "000"), spectra=True).codes == ["007", "8"]


@pytest.mark.parametrize(("value", "form"), [(date(2026, 3, 4), "d-mmm"), (1000, "0.00E+00")])
def test_a_code_that_excel_has_rewritten_is_named_by_its_cell(value, form):
    detail = refused(with_format([["sample", "Brix"], [value, 12]], "A2", form)).detail

    assert "cell A2" in detail
    assert "format the column as text" in detail


def test_a_percentage_is_read_as_shown_in_a_label_and_as_a_fraction_in_a_spectrum():
    rows = [["sample", "DM", 900, 902, 904], ["a", 0.155, 0.25, 0.5, 0.75]]

    assert labels(read(with_format(rows, "B2", "0.0%"), spectra=True)) == {"DM": [[15.5]]}
    assert read(with_format(rows, "C2", "0%"), spectra=True).grid.spectra.tolist() == [[0.25, 0.5, 0.75]]


def test_an_xls_file_keeps_its_formats_merged_cells_dates_and_errors():
    table = read(XLS, sheet="Brix")

    assert table.codes == ["007", "007", "1E3"]
    assert labels(table) == {
        "Brix": [[12.5], [12.75], [11]],
        "Class": [["损伤"], [], ["abîmé"]],
        "Dry matter": [[15.5], [], []],
        "Picked": [["2026-03-04"], [], []],
    }
    assert "cell B3 (Brix) is '#DIV/0!'" in refused(XLS, sheet="Errors").detail


@pytest.mark.parametrize("cell", [b'<c r="ZZ99999" t="n"', b"<c t='n' r='zz99999'"])
def test_a_far_cell_is_refused_wherever_and_however_it_is_listed(cell):
    source, packed = (
        zipfile.ZipFile(io.BytesIO(workbook([["sample", "brix"], ["a", 1], ["b", 2]]))),
        io.BytesIO(),
    )
    with zipfile.ZipFile(packed, "w") as sink:
        for name in source.namelist():
            sink.writestr(name, source.read(name).replace(b'<c r="B2" t="n"', cell))
    assert refused(packed.getvalue(), name="x.xlsx").code == "too_large"
