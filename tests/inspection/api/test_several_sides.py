import io

import numpy as np
from PIL import Image

from inspection.models import Job, Model
from inspection.services.capture_plans import plan_predictions
from mlmodels.folders import subjects_at
from tests.inspection.trays import contents, post, uploaded
from tests.mlmodels.orchard import trained

PREDICTIONS = "/api/v1/models/defects/predictions/"


def side(name, seed):
    return contents(name, seed, rows=1, columns=1)


def train(api, **more):
    asked = {"name": "defects", "dataset": "berries", "target": "defect", "method": "pls"}
    response = api.post("/api/v1/models/", asked | more, format="json")
    assert response.status_code == 201, response.json()
    return response.json()


def test_a_fruits_sides_are_one_case_and_get_one_verdict_with_a_map_each(api, dataset):
    api.patch(
        "/api/v1/datasets/berries/", {"scan_settings": {"name_pattern": "{defect}_{sample}_{view}"}}, "json"
    )
    for number in range(8):
        for seed, view in enumerate(("front", "back"), 2 * number):
            uploaded(api, side(f"{('sound', 'bruised')[number % 2]}_{number}_{view}", seed))
    tested = train(api)["metrics"]["test"]
    assert (tested["samples"], tested["cases"]) == (2, 2)
    assert train(api, options={"views": "apart"})["metrics"]["test"]["cases"] == 4

    answer = post(api, side("new_9_front", 30) | side("new_9_back", 31), PREDICTIONS).json()
    [result] = answer["results"]
    assert [one["view"] for one in result["heatmaps"]] == ["back", "front"]
    for one in result["heatmaps"]:
        assert np.load(io.BytesIO(api.get(one["values"]).content)).shape == (
            one["box"]["height"],
            one["box"]["width"],
        )
    sheet = Image.open(io.BytesIO(api.get(answer["overlay"]).content))
    assert sheet.width > 1.4 * sheet.height

    two_fruit = post(api, side("new_9_front", 30) | side("new_10_back", 31), PREDICTIONS)
    assert (two_fruit.status_code, two_fruit.json()["code"]) == (400, "several_captures")


def test_a_folder_is_grouped_as_it_is_offline(tmp_path):
    fruit = ["mon/7_back", "mon/7_front", "mon/8_front", "tue/7_back"]
    names = [f"{name}.{end}" for name in [*fruit, "mon/white", "mon/dark"] for end in ("hdr", "raw")]
    for name in (names := [*names, "mon/bench.jpg"]):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    manifest = trained("pls", "class")[0].amended(most_views=2).manifest
    planned = plan_predictions(Model(manifest=manifest.model_dump(), job=Job(status="done")), names, None)

    served = [[name.removesuffix(".hdr") for name in one.files if name.endswith(".hdr")] for one in planned]
    offline = [
        [capture.name.partition("/")[2] for _, capture in one.views]
        for one in subjects_at([tmp_path], manifest)
    ]
    assert served == offline == [fruit[:2], fruit[2:3], fruit[3:]]
    assert [one.complete for one in planned] == [True, False, False]
    assert sorted(planned[0].references) == ["mon/dark.hdr", "mon/dark.raw", "mon/white.hdr", "mon/white.raw"]


def test_the_first_photos_in_a_cameras_folder_are_not_taken_for_one_fruit():
    accepts = {"modality": "rgb", "units": "counts"}
    manifest = {"accepts": accepts, "scan_settings": {}, "options": {}, "most_views": 6}
    model = Model(manifest=manifest, job=Job(status="done"))

    def planned(*names):
        return [one.files for one in plan_predictions(model, names, None)]

    assert planned("IMG_0001.jpg", "IMG_0002.jpg") == [["IMG_0001.jpg"], ["IMG_0002.jpg"]]
    assert planned("7_back.jpg", "7_front.jpg") == [["7_back.jpg", "7_front.jpg"]]
