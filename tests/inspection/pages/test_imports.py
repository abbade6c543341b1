import io

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.inspection.sheets import PAGES, imported, listed, sent_back, values

pytestmark = pytest.mark.usefixtures("dataset")


@pytest.fixture
def submit(pages, finish_jobs):
    """Sends a sheet, or a preview's form as a browser would, and gives the page that follows."""

    def submit(what, **changes):
        if isinstance(what, str | bytes):
            file = SimpleUploadedFile("lab.csv", what.encode() if isinstance(what, str) else what)
            response = pages.post(f"{PAGES}/imports/", {"file": file})
        else:
            response = sent_back(pages, what, changes)
        finish_jobs()
        return pages.get(response["Location"])

    return submit


def test_a_preview_shows_each_rows_fate_and_importing_can_be_undone(api, pages, submit):
    imported(api, "sample,Brix\n007,12.5\n008,9.5\n")
    preview = submit("sample,Brix\n008,10.5\n7,11.5\n<b>,1o\n")

    for words in ("Brix: 9.5 → 10.5", "close to 007", "cell B4 (Brix) is &#x27;1o&#x27;"):
        assert words in preview.text
    refused = submit(preview, **{"import": "1"})
    assert "give “Skip unreadable rows”" in refused.text
    assert values(api) == {"007": {"Brix": 12.5}, "008": {"Brix": 9.5}}

    done = submit(refused, skip_unreadable="on", join_near_matches="on", **{"import": "1"})
    assert values(api) == {"007": {"Brix": 11.5}, "008": {"Brix": 10.5}}
    assert "undone" in pages.post(done.request["PATH_INFO"] + "undo/", follow=True).text
    assert values(api) == {"007": {"Brix": 12.5}, "008": {"Brix": 9.5}}


def test_correcting_one_column_leaves_the_others_as_shown(api, submit):
    preview = submit("No,Tag,Brix 1 (%),Brix 2 (%),Brix 3 (%),Mean,Grade\n1,x,99,12.5,13.5,41,2\n")
    again = submit(preview, **{"B-role": "sample", "C-role": "ignore", "G-kind": "class"})
    submit(again, **{"import": "1"})

    assert values(api) == {"x": {"No": 1, "Brix": 13, "Grade": "2"}}


@pytest.mark.parametrize(
    "sheet",
    [
        "sample,Brix A,Brix B,Grade\nx,12,13,2\n",
        "sample,Brix,,Grade\nx,12,13,2\n",
        "sample,x\nBrix 1,12\nBrix 2,13\nGrade,2\n",
    ],
)
def test_uncounted_readings_and_codes_across_survive_a_correction(api, submit, sheet):
    submit(submit(submit(sheet), **{"D-kind": "class"}), **{"import": "1"})

    assert values(api) == {"x": {"Brix": 12.5, "Grade": "2"}}


def test_a_preview_shows_the_spectrum_that_a_new_version_replaces(api, submit):
    sheet = "sample,900,910,920\na,.1,.2,.3\nb,.2,.3,.4\n"
    imported(api, sheet, "spectra")

    old = listed(api, "spectra")[1]["id"]
    assert f"spectrum: observation {old} → this row" in submit(sheet.replace(".4", ".5")).text


def test_the_page_asks_for_the_sheet_and_then_for_wavelengths(api, submit):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title in ("May", "June"):
        sheet = book.create_sheet(title)
        sheet.append(["id", *(f"B{band + 1}" for band in range(11))])
        sheet.append([title, *[0.4] * 11])
    book.save(file)

    first = submit(file.getvalue())
    assert "Give “Sheet”" in first.text
    second = submit(first, sheet="June")
    assert "Give “Wavelengths”" in second.text
    third = submit(second, wavelengths_nm="900-1000")
    assert "900 to 1000 nm" in third.text
    submit(third, **{"import": "1"})
    assert [(one["sample"], one["wavelengths_nm"]) for one in listed(api, "spectra")] == [
        ("June", list(range(900, 1001, 10)))
    ]


@pytest.mark.parametrize("header", ["id,Weight 1,Weight 2,Weight 3", ",Weight,,\nid,1,2,3"])
def test_a_few_rising_numbers_are_not_taken_for_wavelengths(api, submit, header):
    submit(submit(f"{header}\na,201,202,203\nb,180,181,182\n"), **{"import": "1"})

    assert values(api) == {"a": {"Weight": 202}, "b": {"Weight": 181}}


def test_zeros_that_may_be_blanks_are_settled_on_the_page(api, submit):
    preview = submit("id,dm\na,0\nb,0\nc,88.1\nd,89.2\ne,90.5\nf,87.7\n")
    assert "enter 0 under “Stands for missing”" in preview.text

    submit(submit(preview, **{"B-missing": "0"}), **{"import": "1"})
    assert [own.get("dm") for own in values(api).values()] == [None, None, 88.1, 89.2, 90.5, 87.7]


@pytest.mark.parametrize("readings", ["12.25,12.5,12.75", "160,170,180", "1,2,3"])
@pytest.mark.parametrize("codes", ["ab", "a"])
def test_readings_that_happen_to_rise_are_no_wavelengths(api, submit, readings, codes):
    sheet = "sample,Size 1,Size 2,Size 3\n" + "".join(f"{code},{readings}\n" for code in codes)
    submit(submit(sheet), **{"import": "1"})

    assert values(api) == {code: {"Size": float(readings.split(",")[1])} for code in codes}


def test_an_unnamed_code_does_not_pass_for_the_first_wavelength(api, submit):
    submit(submit(",pH,Brix\n1,3.5,11.5\n2,3.25,12.5\n"), **{"import": "1"})

    assert values(api) == {"1": {"pH": 3.5, "Brix": 11.5}, "2": {"pH": 3.25, "Brix": 12.5}}


def test_a_second_column_joins_a_code_that_starts_again_for_each_tree(api, submit):
    refused = submit("Tree,Fruit,Brix\nT1,1,12\nT2,1,9\n")
    submit(submit(refused, **{"A-role": "sample"}), **{"import": "1"})

    assert values(api) == {"T1-1": {"Brix": 12}, "T2-1": {"Brix": 9}}
