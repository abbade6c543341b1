import io
import zipfile

import openpyxl
import pytest

from tests.inspection.sheets import ROOT, downloaded, imported, listed, values

SPECTRA = "sample,view,900.25,910,920\n007,top,0.1,0.123456789,-3e-7\n=1+1,,.2,.3,.4\n=1+1,,.2,.3,.4\n"
LABELS = """sample,view,judge,Brix 1 (%),Brix 2 (%),grade [class],note,Juice [factor 2],Mean size
007,,,12.1,12.2,1,@SUM(A1),6.1,1.234
007,top,,13,,,苹果,,
=1+1,,Li,,,2,-,,
=1+1,,Bo,,,2,,,
"""


@pytest.fixture
def filled(api, dataset):
    imported(api, SPECTRA, "spectra")
    imported(api, LABELS)


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_an_export_imports_again_unchanged_here_and_the_same_elsewhere(api, filled, format):
    copy = "/api/v1/datasets/copy"
    api.post("/api/v1/datasets/", {"name": "copy"}, format="json")
    for what, door in (("spectra", "spectra"), ("labels", "labels"), ("samples", "labels")):
        file = downloaded(api, f"{ROOT}/{what}/", format=format)
        counts = imported(api, file, door, name=f"x.{format}")["report"]["counts"]
        assert (counts["samples"], counts["labels"], counts["spectra"]) == (0, 0, 0), what
        imported(api, file, door, name=f"x.{format}", root=copy)

    assert values(api, root=copy) == values(api)
    assert values(api)["007"] == {
        "Brix": 12.15,
        "grade": "1",
        "note": "@SUM(A1)",
        "Juice": 12.2,
        "Mean size": 1.234,
    }
    for what in ("labels", "spectra"):
        assert downloaded(api, f"{copy}/{what}/", format="csv") == downloaded(
            api, f"{ROOT}/{what}/", format="csv"
        )


def test_exported_text_stays_text(api, filled):
    sheet = openpyxl.load_workbook(io.BytesIO(downloaded(api, f"{ROOT}/labels/template/"))).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [("007", "s"), ("=1+1", "s")]
    text = downloaded(api, f"{ROOT}/labels/", format="csv").decode()
    assert "\n'=1+1," in text
    assert ",'@SUM(A1)," in text


def test_spectra_of_two_instruments_are_exported_one_at_a_time(api, filled):
    imported(api, "sample,B1,B2,B3\nx,1,2,3\n", "spectra", wavelengths_nm="none")

    assert api.get(f"{ROOT}/spectra/?format=csv").json()["code"] == "band_set_needed"
    file = downloaded(api, f"{ROOT}/spectra/", format="csv", band_set=listed(api, "spectra")[-1]["band_set"])
    assert imported(api, file, "spectra")["report"]["counts"]["unchanged"] == 1


def test_the_archive_holds_the_tables_and_the_original_files(api, filled):
    archive = zipfile.ZipFile(io.BytesIO(downloaded(api, f"{ROOT}/archive/")))

    assert archive.read("labels.csv") == downloaded(api, f"{ROOT}/labels/", format="csv")
    assert archive.read("spectra.csv") == downloaded(api, f"{ROOT}/spectra/", format="csv")
    originals = {archive.read(name).decode() for name in archive.namelist() if name.startswith("imports/")}
    assert originals == {SPECTRA, LABELS}
