"""How a sheet meets those that came before it."""

import numpy as np
import pytest

from tests.inspection.orchard import refused, train, trained
from tests.inspection.sheets import ROOT, downloaded, imported, listed, values

pytestmark = pytest.mark.usefixtures("dataset")

SPECTRA = "sample,brix,900,910,920\n007,12,.1,.2,.3\n008,13,.2,.3,.4\n"


def undo(api, table_import):
    assert api.post(f"{table_import['url']}undo/").status_code == 200


def test_undoing_a_sheet_keeps_what_its_corrected_version_holds_too(api):
    first = imported(api, SPECTRA, "spectra")
    second = imported(api, SPECTRA.replace("13", "14"), "spectra")
    undo(api, first)

    assert values(api) == {"007": {"brix": 12}, "008": {"brix": 14}}
    assert len(listed(api, "spectra")) == 2
    undo(api, second)
    assert (values(api), listed(api, "spectra")) == ({}, [])


def test_a_mere_repeat_keeps_nothing_from_being_undone(api):
    first = imported(api, SPECTRA, "spectra")
    imported(api, SPECTRA, "spectra")
    undo(api, first)

    assert values(api) == {}


def test_imports_undone_oldest_first_leave_no_attribute_behind(api):
    for one in [imported(api, f"sample,grade\na,{grade}\n") for grade in (1, 2)]:
        undo(api, one)
    imported(api, "sample,grade\na,good\n")

    assert values(api) == {"a": {"grade": "good"}}


@pytest.mark.parametrize(
    ("encoding", "code", "grade"),
    [
        ("big5", "a", "損傷"),
        ("cp1250", "a", "zgniły"),
        ("mac-roman", "a", "abîmé"),
        ("cp1250", "Łąka1", "ok"),
    ],
)
def test_the_encoding_that_spells_the_datasets_words_prevails(api, encoding, code, grade):
    imported(api, f"sample,grade\n{code},{grade}\n")
    imported(api, f"sample,grade\n{code}2,{grade}\n".encode(encoding))

    assert values(api) == {code: {"grade": grade}, f"{code}2": {"grade": grade}}


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_a_sample_named_like_a_summary_is_that_sample(api, form):
    for code in ("Total", "Max", "SD"):
        api.post(f"{ROOT}/labels/", {"sample": code, "attribute": "brix", "value": 8}, format="json")
    imported(api, "sample,brix\nTotal,9\nMax,10\nn,1\nSD,11\nMean,10\n")
    export = downloaded(api, f"{ROOT}/samples/", format=form)

    assert {code: own["brix"] for code, own in values(api).items()} == {
        "Total": 9,
        "Max": 10,
        "n": 1,
        "SD": 11,
    }
    assert imported(api, export, name=f"samples.{form}")["report"]["counts"]["unchanged"] == 4


def test_codes_across_are_recognised_by_the_datasets_own_codes_or_attributes(api):
    imported(api, "sample,Zucker\nx,12\ny,13\n")
    imported(api, "sample,x,y\nSäure,1,2\n")
    imported(api, "sample,z\nZucker,9\n")

    assert values(api) == {
        "x": {"Zucker": 12, "Säure": 1},
        "y": {"Zucker": 13, "Säure": 2},
        "z": {"Zucker": 9},
    }


def test_a_typed_code_and_an_imported_one_lose_the_same_stray_spaces(api):
    api.post(f"{ROOT}/labels/", {"sample": "tree  1", "attribute": "brix", "value": 8}, format="json")
    imported(api, "sample,brix\ntree  1,9\n")

    assert values(api) == {"tree 1": {"brix": 9}}


def test_an_archive_brings_back_its_labels_and_spectra(api):
    first = imported(api, SPECTRA, "spectra")
    before, archive = values(api), downloaded(api, f"{ROOT}/archive/")
    undo(api, first)
    for to in ("labels", "spectra"):
        imported(api, archive, to, name="berries.zip")

    assert values(api) == before
    assert [row["values"] for row in listed(api, "spectra")] == [[0.1, 0.2, 0.3], [0.2, 0.3, 0.4]]


def simulated(prefix, convert, step=10):
    nm = np.arange(900, 1020, step)
    lines = [",".join(["sample", "Brix", *map(str, nm)])]
    for brix in np.linspace(8, 14, 12):
        reflectance = 0.6 - 0.02 * brix * np.exp(-(((nm - 960) / 25) ** 2))
        lines.append(",".join(map(str, [f"{prefix}{len(lines)}", brix, *convert(reflectance)])))
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("convert", "cause"), [(lambda r: -np.log10(r), "absorbance"), (lambda r: 100 * r, "percent")]
)
def test_training_refuses_tables_on_different_scales_and_takes_a_dimmer_instrument(api, convert, cause):
    imported(api, simulated("a", lambda r: r), "spectra")
    imported(api, simulated("b", lambda r: 0.3 * r + 0.02), "spectra")
    odd = imported(api, simulated("c", convert, step=5), "spectra", name="odd.csv")
    refusal = refused(train(api))

    assert refusal["code"] == "mixed_scales"
    assert cause in refusal["detail"]
    assert "odd.csv" in refusal["detail"]
    undo(api, odd)
    trained(api)
