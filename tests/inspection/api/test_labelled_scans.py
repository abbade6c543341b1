"""Where spreadsheets meet scans and models."""

import csv
import io
import zipfile

import numpy as np
import pytest
import spectral
from django.core.files.uploadedfile import SimpleUploadedFile

from datasets.simulator import simulate_tray
from inspection.models import Observation, Sample
from tests.inspection.orchard import refused, train
from tests.inspection.sheets import ROOT, downloaded, imported, listed, values


@pytest.fixture
def add_tray(api, dataset, tmp_path):
    def add(seed, samples):
        tray = simulate_tray(seed, rows=3, columns=2, height=180, width=130, bands=24)
        files = [
            SimpleUploadedFile(one.name, one.read_bytes()) for one in tray.write(tmp_path, f"tray{seed}")
        ]
        response = api.post(f"{ROOT}/scans/", {"file": files, "samples": samples}, format="multipart")
        assert response.status_code == 201, response.json()
        return response.json()

    return add


def exported(api, what, **filters):
    text = downloaded(api, f"{ROOT}/{what}/", format="csv", **filters).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_labels_meet_their_fruit_whichever_comes_first_and_in_any_case(api, add_tray):
    imported(api, "sample,brix\nÄ1,9.5\n")
    add_tray(0, "ä1,B2,C3,007,e,f")
    report = imported(api, "sample,brix\nb2,10.5\n7,11.5\n")["report"]
    api.post(f"{ROOT}/labels/", {"sample": "c3", "attribute": "brix", "value": 8}, format="json")

    brix = {code: own.get("brix") for code, own in values(api, observed="true").items()}
    assert brix == {"Ä1": 9.5, "B2": 10.5, "C3": 8, "007": None, "e": None, "f": None}
    assert report["notes"] == ["b2 was taken for sample B2."]
    assert report["unmatched"] == [{"row": 3, "sample": "7", "near": ["007"]}]


def test_an_exclusion_outlives_a_new_outline(api, add_tray):
    scan = add_tray(0, "a,b,c,d,e,f")
    first = scan["observations"][0]
    api.put(first["url"] + "exclusion/", {"excluded": "blurred"}, format="json")
    top, left, height, width = first["box"].values()
    corners = [[left, top], [left + width, top], [left + width, top + height], [left, top + height]]
    outline = {"polygon": corners, "replaces": first["id"]}
    redrawn = api.post(scan["url"] + "observations/", outline, format="json").json()["observations"][0]

    assert redrawn["id"] != first["id"]
    assert (redrawn["sample"], redrawn["excluded"]) == ("a", "blurred")


def test_scans_observations_and_crops_are_exported(api, add_tray, tmp_path):
    scan = add_tray(0, "a,b,c,d,e,f")
    fruit = scan["observations"][1]

    assert [(row["name"], row["fruit"]) for row in exported(api, "scans")] == [("tray0", "6")]
    assert exported(api, "scans", name="another") == []
    assert [row["top"] for row in exported(api, "observations", sample="b")] == [str(fruit["box"]["top"])]
    assert downloaded(api, f"{ROOT}/observations/", format="xlsx").startswith(b"PK")

    zipfile.ZipFile(io.BytesIO(downloaded(api, fruit["crop"]))).extractall(tmp_path / "crop")
    crop = spectral.envi.open(next((tmp_path / "crop").glob("*.hdr")))
    pixels = np.asarray(crop.load())
    assert pixels.shape[:2] == (fruit["box"]["height"], fruit["box"]["width"])
    mean = listed(api, "spectra", sample="b")[0]
    assert crop.bands.centers == pytest.approx(mean["wavelengths_nm"])
    assert np.median(pixels[pixels[..., 0] != -9999], axis=0) == pytest.approx(mean["values"], abs=0.1)

    archive = zipfile.ZipFile(io.BytesIO(downloaded(api, f"{ROOT}/archive/")))
    assert archive.read(f"scans/{scan['id']}/tray0.hdr") == (tmp_path / "tray0.hdr").read_bytes()
    assert f"masks/{fruit['id']}.png" in archive.namelist()


def test_a_model_skips_the_excluded_reads_tables_and_cubes_alike_and_notices_corrections(
    api, pages, add_tray
):
    scans = [add_tray(seed, ",".join(f"s{seed}{cup}" for cup in range(6))) for seed in range(3)]
    rows = "".join(f"{one['sample']},{20 * one['values'][-1]:.2f}\n" for one in listed(api, "spectra"))
    imported(api, f"sample,brix\n{rows}")
    api.patch(listed(api, "samples", sample="s00")[0]["url"], {"excluded": "mould"}, format="json")
    api.put(scans[0]["observations"][1]["url"] + "exclusion/", {"excluded": "blurred"}, format="json")
    request = {"name": "sweet", "dataset": "berries", "target": "brix", "method": "pls"}
    model = api.post("/api/v1/models/", request, format="json").json()

    assert model["status"] == "done", model
    assert [one.sample.code for one in Observation.objects.filter(cases=None).order_by("pk")] == [
        "s00",
        "s01",
    ]

    table = SimpleUploadedFile("means.csv", downloaded(api, f"{ROOT}/spectra/", format="csv", search="s2"))
    answers = [
        api.post(model["url"] + "predictions/", sent, format="multipart").json()
        for sent in ({"scan": scans[2]["id"]}, {"file": table})
    ]
    assert all("results" in answer for answer in answers), answers
    from_cube, from_table = ([result["value"] for result in one["results"]] for one in answers)
    assert from_table == pytest.approx(from_cube, abs=1e-3)
    page = pages.get(Sample.objects.get(code="s23").get_absolute_url())
    assert [result["position"] for _, result in page.context["predictions"]] == [4, 4]

    bundle = downloaded(api, model["download"])
    correction = imported(api, "sample,brix\ns10,3.5\ns00,3.5\n")
    assert api.get(model["url"]).json()["labels_changed"] == ["s10"]
    assert downloaded(api, model["download"]) == bundle
    api.post(correction["url"] + "undo/")
    assert api.get(model["url"]).json()["labels_changed"] == []


def test_training_refuses_absorbance_beside_the_reflectance_of_scans(api, add_tray):
    add_tray(0, "a,b,c,d,e,f")
    spectra = listed(api, "spectra")
    rows = [[f"{row['sample']}2", *-np.log10(row["values"])] for row in spectra]
    table = [["sample", *spectra[0]["wavelengths_nm"]], *rows]
    imported(api, "\n".join(",".join(map(str, row)) for row in table), "spectra")
    imported(api, "sample,brix\n" + "".join(f"{code},{at}.5\n" for at, code in enumerate(values(api))))

    assert "the scans mirror each other" in refused(train(api))["detail"]
