import io
import zipfile

import pytest

from tests.inspection.sheets import ROOT, imported, listed, send, values
from tests.real_data import REAL_DATA, needs_real_data

pytestmark = pytest.mark.usefixtures("dataset")


def test_rows_with_one_code_are_observations_of_one_sample_with_one_reading(api):
    imported(api, "id,brix,920,910,900\na,12.5,.3,.2,.1\na,12.5,.6,.5,.4\n", "spectra")

    spectra = listed(api, "spectra")
    assert [(one["sample"], one["values"]) for one in spectra] == [
        ("a", [0.1, 0.2, 0.3]),
        ("a", [0.4, 0.5, 0.6]),
    ]
    assert spectra[0]["wavelengths_nm"] == [900, 910, 920]
    assert [label["readings"] for label in listed(api, "labels")] == [[12.5]]


def test_without_codes_each_row_is_a_sample_and_a_second_file_of_that_name_does_not_join_them(api):
    first = "brix,900,910,920\n12,.1,.2,.3\n13,.2,.3,.4\n"
    assert "each row is its own sample" in imported(api, first, "spectra")["report"]["notes"][0]
    imported(api, "brix,900,910,920\n14,.5,.2,.3\n", "spectra")
    imported(api, first.replace("13", "13.5"), "spectra", name="corrected.csv")

    assert values(api) == {"sheet-1": {"brix": 12}, "sheet-2": {"brix": 13.5}, "sheet(2)-1": {"brix": 14}}


def test_numbered_bands_need_wavelengths_from_the_request_or_the_dataset(api):
    sheet = "sample,wl1,wl2,wl3\n{},.1,.2,.3\n"
    assert send(api, sheet.format("a"), "spectra").json()["code"] == "wavelengths_needed"
    imported(api, sheet.format("a"), "spectra", wavelengths_nm="900-1000")
    imported(api, sheet.format("b"), "spectra", wavelengths_nm="none")
    api.patch(f"{ROOT}/", {"scan_settings": {"wavelengths_nm": [400, 500, 700]}}, format="json")
    imported(api, sheet.format("c"), "spectra")

    assert [one["wavelengths_nm"] for one in listed(api, "spectra")] == [
        [900, 950, 1000],
        None,
        [400, 500, 700],
    ]


def test_a_zipped_folder_of_region_exports_gives_each_regions_mean(api):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, low in (("a1", 1), ("a2", 5)):
            text = "; ROI name: ROI #1\n; ROI npts: 2\n; ID X Y B1 B2 B3\n"
            text += f"1 4 4 {low} 2 3\n2 5 4 {low + 2} 4 9\n"
            archive.writestr(f"regions/{name}.txt", text)
    imported(api, packed.getvalue(), "spectra", name="regions.zip", wavelengths_nm="[500, 600, 700]")

    assert {one["sample"]: one["values"] for one in listed(api, "spectra")} == {
        "a1": [2, 3, 6],
        "a2": [6, 3, 6],
    }


@needs_real_data
def test_every_public_spectra_table_imports_with_no_options(api):
    for folder in sorted((REAL_DATA / "spectra").iterdir()):
        api.post("/api/v1/datasets/", {"name": folder.name}, format="json")
        for path in folder.glob("*.csv"):
            done = imported(api, path.read_bytes(), "spectra", root=f"/api/v1/datasets/{folder.name}")
            assert done["report"]["counts"]["spectra"] == len(path.read_text().splitlines()) - 1


def test_a_later_sheet_corrects_the_day_that_it_names(api):
    imported(api, "id,Day,brix,900,910,920\na,0,8.5,1,2,3\na,7,11.5,1,2,4\n", "spectra")
    imported(api, "id,Day,brix\na,7,12.5\n")

    assert {one["timepoint"]: one["value"] for one in listed(api, "labels")} == {"0": 8.5, "7": 12.5}


def test_rows_of_one_code_with_other_labels_are_pointed_out(api):
    report = imported(api, "id,Colour,900,910,920\n1,red,1,2,3\n1,green,1,2,4\n", "spectra")["report"]

    assert "as 1 does in Colour" in report["notes"][0]
    assert report["flagged"][0]["detail"] == "Colour red; green: readings disagree"


@needs_real_data
def test_every_lab_table_imports_at_once_or_says_what_to_supply(api):
    def send_real(name, to="spectra", **options):
        return send(
            api, (REAL_DATA / "formats" / "tables" / name).read_bytes(), to, name, root, **options
        ).json()

    for listing in (REAL_DATA / "formats" / "tables" / "SOURCES.tsv").read_text().splitlines()[1:]:
        name, count = (listing.split("\t")[at] for at in (0, 5))
        root = api.post("/api/v1/datasets/", {"name": name}, format="json").json()["url"].rstrip("/")
        done = send_real(name)
        if name.startswith("peach"):
            assert "Give `wavelengths_nm`" in done["detail"]
            done = send_real(name, wavelengths_nm="1100-2298")
        assert done["report"]["counts"]["spectra"] == int(count)
        if name.startswith(("sugarcane", "forage")):
            zeros = {"sheet": "Y", "columns": {column: {"missing": "0"} for column in ("dm", "ash")}}
            done = (
                send_real(name, "labels", **zeros)
                if "forage" in name
                else send_real("sugarcane_References.csv", "labels")
            )
            assert (done["report"]["counts"]["new"], done["report"]["unmatched"]) == (int(count), [])
