"""Sheets laid out for people to read."""

import io

import openpyxl
import pytest

from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.tables import describe_table
from tests.datasets.tables.reading import labels, read, refused

TREES = "Tree,Fruit,Brix\nT1,1,12\nT1,2,11\nT2,1,9\nT2,2,8\n"


@pytest.mark.parametrize(
    ("heading", "summary"),
    [
        ("Probe-Nr.", "Mittelwert"),
        ("N° échantillon", "Moyenne"),
        ("Código de muestra", "Promedio"),
        ("サンプル番号", "平均"),
        ("Sample ID:", "St. Dev."),
        ("Barcode", "Minimum"),
    ],
)
def test_codes_and_summaries_are_known_in_other_words(heading, summary):
    assert read(f"{heading};Brix\nA1;12,5\nA2;11\n{summary};12\nn;2\n").codes == ["A1", "A2"]


@pytest.mark.parametrize(
    "headings",
    [
        "Brix (rep 1),Brix (rep 2),Mean",
        "Brix I,Brix II,Brix Mittel",
        "1st Brix,2nd Brix,Average",
        "Reading 1,Reading 2,Mean Brix",
        "Brix,Brix,Mean",
        "Brix A,Brix B,Mean",
        "Brix_a (%),Brix_b (%),Brix mean",
        "Brix (A),Brix (B),Mean",
        "Brix (%) A,Brix (%) B,Mean",
        "Brix,,Mean",
        "Brix (%) 1,Brix (%) 2,Brix (%) avg",
    ],
)
def test_readings_are_gathered_however_they_are_counted(headings):
    assert labels(read(f"sample,{headings}\na,12,13,12.5\n")) == {"Brix": [[12, 13]]}


def test_lettered_columns_are_readings_unless_they_are_other_quantities():
    table = read("sample,Force A,Force B,Chl a,Chl b,Size A,Size B,Brix A,Brix B\na,60,62,2,2,5,50,12,125\n")

    apart = {"Chl a": [[2]], "Chl b": [[2]], "Size A": [[5]], "Size B": [[50]]}
    assert labels(table) == {"Force": [[60, 62]], **apart, "Brix": [[12, 125]]}


def test_blank_headings_over_like_values_are_more_readings():
    table = read("sample,Brix,,,pH,\na,12,13,14,3,77\nb,9,,10,4,78\n")

    assert labels(table) == {"Brix": [[12, 13, 14], [9, 10]], "pH": [[3], [4]]}
    assert "Column F has no heading, and was skipped." in table.grid.notes


def test_a_merged_heading_covers_its_columns_whatever_they_hold():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["Trial 4"], ["sample", "Brix", None, None, "state"], ["a", 12, 125, 13, "ok", "bad"]):
        book.active.append(row)
    for cells in ("A1:F1", "B2:D2", "E2:F2"):
        book.active.merge_cells(cells)
    book.save(file)

    assert labels(read(file.getvalue())) == {"Brix": [[12, 125, 13]], "state": [["ok", "bad"]]}


@pytest.mark.parametrize("corner", ["sample", "Trial 4\nFruit ID", "Fruit", "", "Trait"])
@pytest.mark.parametrize("codes", [["A1", "A2", "A3"], [str(n) for n in range(1, 13)], ["007", "left"]])
def test_codes_across_give_a_sample_for_each_column(corner, codes):
    numbers = range(len(codes))
    rows = [[corner, *codes], ["Brix 1 (%)", *(10.5 + n for n in numbers)], ["Brix 2 (%)", *[9] * len(codes)]]
    sheet = "\n".join(",".join(map(str, row)) for row in [*rows, ["state", *["ok"] * len(codes)]])
    table = read(sheet)

    assert table.codes == codes
    assert labels(table) == {"Brix": [[10.5 + n, 9] for n in numbers], "state": [["ok"]] * len(codes)}
    assert refused(sheet, spectra=True).code == "no_spectra"


def test_a_sheet_that_only_looks_turned_is_asked_about():
    sheet = "sample,S1,S2,S3\nZucker,12,13,11\nFarbe,1,2,3\n"

    assert "run across row 1" in refused(sheet).detail
    assert read(sheet, columns={"column A": "sample"}).codes == ["Zucker", "Farbe"]
    assert read("sample,R1,R2,R3\nGala,12,13,11\n").codes == ["Gala"]


def test_a_judges_name_or_comments_are_no_verdict():
    table = read("sample,Judge name,verdict,Judge comments\na,Ann,ok,soft\na,Bo,bad,\n")

    assert table.judges == ["Ann", "Bo"]
    assert labels(table) == {"verdict": [["ok"], ["bad"]], "Judge comments": [["soft"], []]}


@pytest.mark.parametrize("heading", ["Timepoint (h)", "Days in storage", "Lagertag"])
def test_days_are_not_averaged(heading):
    assert read(f"sample,{heading},Brix\na,0,12\na,3,9\n").timepoints == ["0", "3"]


def test_one_heading_under_two_groups_is_two_attributes():
    table = read(",Day 0,,Day 7,\nSample,Brix,pH,Brix,pH\na,12,3,14,4\n")

    assert labels(table) == {"Day 0 Brix": [[12]], "Day 0 pH": [[3]], "Day 7 Brix": [[14]], "Day 7 pH": [[4]]}


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (TREES, '{"Fruit": "sample", "Tree": "sample"}'),
        ("sample,Brix\nGala\n1,12\n2,11\nFuji\n1,9\n2,8\n", "row 6, under the title 'Fuji'"),
        ("Day 1\nsample,Brix\na,12\nDay 2\nsample,Brix\na,13\n", "row 6, under the title 'Day 2'"),
        ("sample,Brix,,sample,Brix\na,12,,b,9\n", "side by side"),
        ("sample,trait,value\na,Brix,12\na,Firmness,60\n", "a column of its own"),
        ('sample,Brix,note\na,12,"big\nb,11,x\nc,10,y\n', "in row 2 is never closed"),
        ("sample,Brix\na,12\nn/a,13\n", "row 3: it has no sample code"),
        ("sample,Brix\na,12\nb,rotten\nc,soft\nd,13\ne,11\n", "cell B3"),
        ("sample,Brix\na,12.1/12.3\n", "cell B2"),
    ],
)
def test_a_sheet_that_would_lose_rows_or_mix_fruit_is_refused_with_the_cause(sheet, cause):
    assert cause in refused(sheet).detail


def test_several_columns_make_one_code_unless_the_rows_are_said_to_be_one_fruit():
    assert read(TREES, columns={"Fruit": "sample", "Tree": "sample"}).codes == [
        "T1-1",
        "T1-2",
        "T2-1",
        "T2-2",
    ]
    assert read(TREES, columns={"Tree": "ignore"}).codes == ["1", "2", "1", "2"]


@pytest.mark.parametrize("heading", ["ID", "Fruit"])
def test_facts_above_the_header_are_passed_over(heading):
    table = read(f'Name,Ann\nSample,strawberries\n\n{heading},Brix,pH\n="007",12,3\n8,n.d.,4\n')

    assert (table.codes, labels(table)["Brix"]) == (["007", "8"], [[12], []])


@pytest.mark.parametrize(
    "columns",
    [
        {"sample": "Key", "brix": "Sugar", "Note": "ignore"},
        {"Key": "id", "Sugar": "brix", "Note": "skip"},
    ],
)
def test_columns_are_understood_either_way_round(columns):
    table = read("Key,Sugar,Note\na,12,x\n", columns=columns)

    assert (table.codes, labels(table)) == (["a"], {"brix": [[12]]})


def test_a_rising_spectrum_is_no_header():
    rows = (",".join(f"{0.2 + band / 100 + row / 300:.4f}" for band in range(12)) for row in range(3))

    assert refused("\n".join(rows), spectra=True).code == "no_header"


def test_wavelengths_repeated_beside_each_spectrum_are_no_sample():
    sheet = "Wellenlänge,A,Wellenlänge,B\n900,.1,900,.2\n902,.2,902,.3\n904,.3,904,.5\n"

    assert read(sheet, spectra=True).codes == ["A", "B"]
    assert refused(sheet.replace(".3,904", ".3,905"), spectra=True).code == "different_tables"


def test_a_table_without_bands_is_described_as_labels_if_it_has_codes(tmp_path):
    files = [NamedFile("brix.csv", tmp_path / "brix.csv")]
    files[0].path.write_text("sample,Brix 1,Brix 2\n007,12,13\n008,11,12\n")
    found = describe_table(files)

    assert (found["format"], found["rows"], found["bands"]) == ("labels", 2, 0)
    assert "Brix 2 is the number Brix." in found["notes"]
    files[0].path.write_text("x,y\n1,2\n")
    with pytest.raises(InputError, match="No wavelengths"):
        describe_table(files)
