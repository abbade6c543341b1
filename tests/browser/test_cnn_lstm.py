import io

import numpy as np
from playwright.sync_api import expect

from datasets.simulator.citrus import CITRUS_PATTERN, simulate_citrus
from tests.browser.checks import assert_accessible
from tests.inspection.trays import parts, post, zipped

DATASET, PREDICTIONS = "/api/v1/datasets/berries/", "/api/v1/models/fly/predictions/"
QUICK, SIDE, COUNT = {"backbone": "squeezenet", "weights": "random", "side": 32, "epochs": 2}, 64, 9


def pictures(seed, folder):
    paths = simulate_citrus(seed, side=SIDE, angles=(0, 120, 240)).write(folder, f"C{seed}")
    return {path.name: path.read_bytes() for path in paths}


def test_from_class_folders_to_the_studys_table_and_a_verdict_with_a_map_on_every_view(
    api, dataset, browser, finish_jobs, tmp_path
):
    api.patch(DATASET, {"scan_settings": {"name_pattern": CITRUS_PATTERN}}, format="json")
    folders = {
        f"{('healthy', 'early', 'late')[seed % 3]}/{name}": content
        for seed in range(COUNT)
        for name, content in pictures(seed, tmp_path).items()
    }
    post(api, zipped(folders, "citrus.zip"), to=f"{DATASET}batches/")
    finish_jobs()
    candidates = [{"method": "cnn_lstm", "options": QUICK | {"fusion": one}} for one in ("feature", "xray")]
    asked = {"name": "fly", "dataset": "berries", "target": "class", "candidates": candidates}
    started = api.post("/api/v1/comparisons/", asked | {"split": {"test_fraction": 0, "folds": 3}}, "json")
    finish_jobs()
    comparison = api.get(started.json()["url"]).json()
    fused, alone = sorted(comparison["candidates"], key=lambda one: one["fusion"])
    assert (fused["flops"], fused["parameters"] > alone["parameters"]) == (2 * alone["flops"], True)
    assert fused["model"]["metrics"]["validation"]["cases"] == COUNT
    api.post(f"{fused['model']['url']}promote/")

    new = pictures(101, tmp_path)
    by_name = post(api, new, PREDICTIONS).json()
    renamed = [{f"{number}{name[-4:]}": content} for number, (name, content) in enumerate(new.items())]
    rgb, xray = ([parts(one)[0] for one in some] for some in (renamed[:3], renamed[3:]))
    by_field = api.post(PREDICTIONS, {"rgb": rgb, "xray": xray, "views": "0,120,240"}, "multipart").json()
    [result] = by_name["results"]
    assert by_field["results"][0]["probabilities"] == result["probabilities"]
    assert [(one["modality"], one["view"]) for one in result["heatmaps"]][2:4] == [
        ("rgb", "240"),
        ("xray", "000"),
    ]
    last = result["heatmaps"][-1]
    assert np.load(io.BytesIO(api.get(last["values"]).content)).shape[0] == last["box"]["height"]
    refused = post(api, dict(list(new.items())[:3]), PREDICTIONS)
    assert (refused.status_code, refused.json()["code"]) == (400, "missing_modality")

    for page, words in [
        (f"/comparisons/{comparison['id']}/", "X-rays alone"),
        (f"/models/{fused['model']['ref']}/", "photos and X-rays from 3 views"),
        (f"/predictions/{by_name['id']}/", "What counted"),
    ]:
        browser.goto(page)
        expect(browser.get_by_text(words)).to_be_visible()
        assert_accessible(browser)
