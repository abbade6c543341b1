import pytest

from tests.datasets.tables.reading import labels, read, refused, workbook


@pytest.mark.parametrize("heading", ["sample", "Sample ID", "sample_id", "ID", "Fruit No.", "样品编号", ""])
def test_the_code_column_is_found_and_codes_stay_text(heading):
    assert read(f"{heading},brix\n007,12.5\n1e3,9.5\n").codes == ["007", "1e3"]


def test_blanks_are_missing_and_never_zero():
    table = read('id,brix\na,NA\nb,n/a\nc,\nd,"12,5"\ne,0\nf,-\n')

    assert labels(table) == {"brix": [[], [], [], [12.5], [0], []]}


def test_chinese_headings_and_classes_in_gbk():
    text = "样品编号,糖度（%）,品种,损伤\n1,12.5,红颜,有\n2,9.5,章姬,无\n"
    table = read(text.encode("gbk"))

    assert labels(table) == {"糖度": [[12.5], [9.5]], "品种": [["红颜"], ["章姬"]], "损伤": [["有"], ["无"]]}
    assert table.attributes["糖度"].unit == "%"


@pytest.mark.parametrize("word", ["°Brix", "Käfer", "pêche abîmée", "µg"])
def test_a_windows_sheet_with_one_odd_word_is_read_and_its_encoding_is_named(word):
    table = read(f"Sample,Variety,Weight (g)\n007,Gala,204.125\nA2,{word},180\n".encode("cp1252"))

    assert labels(table)["Variety"][1] == [word]
    assert "read as Windows-1252" in table.grid.notes[0]


def test_classes_that_differ_only_in_case_or_spaces_are_one():
    table = read("id,state\na,Light bruise\nb,light  BRUISE \nc,Light bruise\n")

    assert labels(table) == {"state": [["Light bruise"]] * 3}


@pytest.mark.parametrize(
    "header",
    [
        "id,Brix 1,Brix 2,Brix 3,Mean,SD",
        "id,brix_rep1,brix_rep2,brix_rep3,Brix average,Brix SD",
        "id,Brix,Brix.1,Brix.2,Mean,SD",
        "id,Brix,Brix 2,Brix 3,Mean,SD",
        "id,Brix1,Brix2,Brix3,Brix,SD",
        "id,Brix,,,,\n,1,2,3,Mean,SD",
        ",Brix,,,,\nid,1,2,3,Mean,SD",
    ],
)
def test_replicates_are_gathered_and_their_summaries_are_not_readings(header):
    found = labels(
        read(f"{header}\na,12.5,13.5,11.5,12.5,1\nb,9.5,9.7,,9.6,0.14\nAverage,11,11.6,11.5,11,\n")
    )

    assert list(found.values()) == [[[12.5, 13.5, 11.5], [9.5, 9.7]]]


def test_measurements_on_other_days_are_not_replicates():
    assert list(labels(read("id,Weight day 1,Weight day 2\na,120.5,118.5\n"))) == [
        "Weight day 1",
        "Weight day 2",
    ]


def test_a_day_or_stage_that_parts_a_samples_rows_is_the_timepoint():
    by_day = read("id,Day,Firmness\na,0,78.5\na,7,7.5\nb,0,83.5\nb,7,8.5\n")
    assert (by_day.timepoints, list(labels(by_day))) == (["0", "7", "0", "7"], ["Firmness"])
    by_stage = read("id,Stage,Firmness\na,green,78.5\na,ripe,7.5\n")
    assert (by_stage.timepoints, labels(by_stage)["Stage"]) == (["green", "ripe"], [["green"], ["ripe"]])


@pytest.mark.parametrize(
    "sheet",
    [
        "id,Day,Firmness\na,0,78.5\na,0,77.5\nb,7,8.5\n",
        "id,judge,Stage,Bruise\na,Li,green,no\na,Bo,ripe,no\n",
        "id,Stage\na,green\na,ripe\n",
    ],
)
def test_repeated_readings_and_verdicts_get_no_timepoint(sheet):
    assert not any(read(sheet).timepoints)


def test_a_thousands_mark_is_read_only_where_the_column_shows_it():
    assert labels(read('id,weight\na,"1,204.5"\nb,"1,500"\n')) == {"weight": [[1204.5], [1500]]}
    unclear = 'id,weight\na,980.5\nb,"1,500"\n'
    assert "B3" in refused(unclear).detail
    assert labels(read(unclear, decimal=".")) == {"weight": [[980.5], [1500]]}


def test_a_sheet_of_remarks_is_passed_over_but_two_tables_are_asked_about():
    rows = [["id", "brix"], ["a", 12.5]]

    assert read(workbook(rows, Remarks=[["Read me"], ["Measured at noon"]])).codes == ["a"]
    assert refused(workbook(rows, June=rows)).code == "sheet_needed"


def test_a_date_that_reads_two_ways_is_asked_about():
    sheet = "id,picked\na,01/02/2026\n"

    assert refused(sheet).code == "date_order_needed"
    assert labels(read(sheet, date_order="day_first")) == {"picked": [["2026-02-01"]]}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (
            workbook([["id", "brix"], ["a", 12.5], ["b", "=B2*2"]]),
            "cell B3 (brix) is a formula with no saved value",
        ),
        ("id,brix\na,12.5\nb,#DIV/0!\n", "cell B3"),
        ("id,brix\na,12.5\nb,12,5\nc,9.5\n", "row 3: it has more cells"),
        ("id,brix\na,12.5\n,9.5\n", "row 3: it has no sample code"),
        ("id,weight (g)\na,120.5\nb,0.2 kg\n", "the column is in g"),
        ("id,brix\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        (b"PK\x03\x04 cut short", "Excel workbook"),
    ],
)
def test_what_cannot_be_read_is_named(content, words):
    assert words in refused(content).detail
