"""Cube methods through the server: the default, live curves, checkpoints, measured maps and wavelengths."""

import time

import pytest

from inspection import store
from inspection.models import Job
from inspection.services import checkpoints
from tests.inspection.sheets import imported
from tests.inspection.trays import contents, labelled_trays, post, uploaded

MODELS = "/api/v1/models/"
TASK = {"dataset": "berries", "target": "defect", "split": {"validation_fraction": 0.2}}
QUICK = {"side": 16, "epochs": 2}


@pytest.fixture
def stock(api, dataset):
    def load(healthy="healthy"):
        trays, sheet = labelled_trays(4)
        for files, codes in trays:
            uploaded(api, files, samples=codes)
        imported(api, sheet.replace("healthy", healthy))

    return load


def test_evidence_asks_for_its_sound_class_before_any_job_starts(api, stock):
    stock(healthy="grade 1")
    refusal = api.post(MODELS, TASK | {"name": "m", "method": "evidence"}, format="json")
    assert (refusal.status_code, refusal.json()["code"]) == (400, "sound_class_needed")
    assert "bruised, frost, grade 1, infected" in refusal.json()["detail"]
    assert not Job.objects.filter(kind="train").exists()


def test_defects_get_evidence_with_curves_while_it_trains_and_no_checkpoint_after(
    api, pages, stock, finish_jobs
):
    stock()
    asked = TASK | {"name": "m", "options": QUICK | {"epochs": 2000}}
    model = api.post(MODELS, asked, format="json", headers={"Prefer": "wait=0"}).json()
    assert model["method"] == "evidence"
    while "validation_loss" not in (live := api.get(f"{model['url']}curves/").json())["curves"]:
        assert api.get(model["job"]).json()["status"] in ("queued", "running")
        time.sleep(0.25)
    assert (live["most_epochs"], live["curves"]["epochs"][0]) == (2000, 1)
    assert "/models/m@1/curves/" in pages.get("/models/m@1/").text
    assert "<polyline" in pages.get("/models/m@1/curves/").text
    checkpoints.remove_finished()
    assert list(store.checkpoints_folder().iterdir())
    api.post(f"{model['job']}cancel/")
    finish_jobs()
    checkpoints.remove_finished()
    assert not list(store.checkpoints_folder().iterdir())
    assert api.get(f"{model['url']}curves/").json() == {"most_epochs": None, "curves": {}}


def test_a_comparison_shows_measured_maps_and_its_models_explain_their_answers(api, pages, stock):
    stock()
    candidates = [{"method": method, "options": QUICK} for method in ("evidence", "cbam")]
    comparison = api.post("/api/v1/comparisons/", TASK | {"candidates": candidates}, format="json").json()
    assert {"validation_loss", "candidate-2-confusion_test"} <= {plot["name"] for plot in comparison["plots"]}
    table = api.get(comparison["tables"]["figures"].replace(".xlsx", ".csv"))
    assert "test Precision,test Recall,test F1" in table.getvalue().decode()

    model = next(one["model"] for one in comparison["candidates"] if one["method"] == "cbam")
    maps = api.get(f"{model['url']}report/").json()["maps"]
    assert (maps["part"], maps["cases"]) == ("test", model["metrics"]["test"]["cases"])
    assert [one["kind"] for one in maps["figures"]] == ["score_cam", "grad_cam"]
    image = maps["gallery"][0]["image"]
    assert api.get(image).content.startswith(b"\x89PNG")
    for page in (f"/comparisons/{comparison['id']}/", f"/models/{model['ref']}/"):
        assert image.removeprefix("http://testserver") in pages.get(page).text

    answer = post(api, contents(), f"{model['url']}predictions/", explain="grad_cam", wavelengths=True).json()
    result = answer["results"][0]
    assert result["heatmaps"][0]["kind"] == "grad_cam"
    assert len(result["wavelengths"]["weights"]) == 24
    assert (
        f"Decided by {result['wavelengths']['peaks'][0]['nm']:.0f}"
        in pages.get(f"/predictions/{answer['id']}/").text
    )
