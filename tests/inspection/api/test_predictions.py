import io

import numpy as np
import pytest
from PIL import Image

from inspection.models import Prediction
from tests.inspection.sheets import imported
from tests.inspection.trays import QUICK_SSTN, SCANS, contents, labelled_trays, only, post, uploaded

PREDICTIONS = "/api/v1/models/defects/predictions/"


@pytest.fixture
def model(api, dataset):
    trays, sheet = labelled_trays(5)
    for files, codes in trays:
        uploaded(api, files, samples=codes)
    imported(api, sheet)
    training = {
        "name": "defects",
        "dataset": "berries",
        "target": "defect",
        "method": "sstn",
        "options": QUICK_SSTN,
    }
    response = api.post("/api/v1/models/", training, format="json")
    assert response.status_code == 201, response.json()
    return response.json()


def test_one_request_gives_every_fruits_answer_and_heat_map(api, model):
    api.defaults.pop("HTTP_PREFER")
    response = post(api, contents("new", 9), to=PREDICTIONS)
    answer = response.json()
    assert (response.status_code, answer["model"], answer["warnings"]) == (201, "defects@1", [])
    assert [result["position"] for result in answer["results"]] == [1, 2, 3, 4, 5, 6]
    assert Image.open(io.BytesIO(api.get(answer["overlay"]).content)).format == "PNG"
    for result in answer["results"]:
        assert sum(result["probabilities"].values()) == pytest.approx(1, abs=1e-4)
        assert result["value"] == max(result["probabilities"], key=result["probabilities"].get)
        (heatmap,) = result["heatmaps"]
        heat = np.load(io.BytesIO(api.get(heatmap["values"]).content))
        assert (heatmap["kind"], heat.dtype) == ("score_cam", np.float32)
        assert heat.shape == (result["box"]["height"], result["box"]["width"])
        assert np.isnan(heat[0, 0])
        assert np.isfinite(heat[heat.shape[0] // 2, heat.shape[1] // 2])

    stored = api.get(SCANS).json()["results"][0]
    by_id = api.post(PREDICTIONS, {"scan": stored["id"], "explain": "none"}, format="json").json()["results"]
    by_file = post(api, contents("tray1", 1), to=PREDICTIONS, keep_input="false").json()["results"]
    assert [(one["sample"], one["heatmaps"]) for one in by_id] == [(f"T1-{n}", []) for n in range(1, 7)]
    assert [one["probabilities"] for one in by_id] == [
        pytest.approx(one["probabilities"], abs=1e-5) for one in by_file
    ]


def test_what_the_model_cannot_answer_is_refused_or_explained(api, model, finish_jobs):
    raw = post(api, only(contents("raw", 9), "raw"), to=PREDICTIONS, keep_input="false")
    assert raw.status_code == 400
    assert "white" in raw.json()["detail"]
    infrared = io.BytesIO()
    np.save(infrared, np.random.default_rng(0).random((30, 40, 7), np.float32))
    assert post(api, {"other.npy": infrared.getvalue()}, to=PREDICTIONS).status_code == 400
    assert post(api, contents(), to=PREDICTIONS, explain="magic").status_code == 400
    empty = post(api, contents(empty_cups=(1, 2, 3, 4, 5, 6)), to=PREDICTIONS).json()
    assert (empty["results"], [warning["code"] for warning in empty["warnings"]]) == ([], ["no_fruit"])
    assert Prediction.objects.get(input_name="raw").files is None
