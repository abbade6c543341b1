import io

import numpy as np
from PIL import Image

from tests.inspection.trays import contents, post, uploaded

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
