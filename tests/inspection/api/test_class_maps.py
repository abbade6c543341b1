import io
import json

import numpy as np
import pytest
from PIL import Image

from datasets.fruit import Box
from datasets.simulator.citrus import simulate_citrus
from tests.inspection.trays import contents, post, tray, uploaded

TRAY = {"classes": ("healthy", "bruised"), "bands": 48}
FRUIT_FIGURES = ("<th>Precision", "<th>F1", "Worst-predicted", "confusion")


def png(array):
    Image.fromarray(array).save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def mark(api, scan, mask, unmarked="sound"):
    fields = {"attribute": "defect", "classes": json.dumps({"white": "bruise"}), "unmarked": unmarked}
    response = post(api, {"mask.png": png(np.uint8(mask) * 255)}, to=f"{scan['url']}regions/", **fields)
    assert response.status_code == 201, response.json()


def bruises(seed):
    mask = np.zeros(tray(seed, **TRAY).raw.shape[::2], bool)
    for one in tray(seed, **TRAY).fruit:
        mask[one.box.rows, one.box.columns] |= one.defect_mask
    return mask


def train(api, method, **options):
    asked = {"name": "defects", "dataset": "berries", "target": "defect", "split": {"folds": 2}}
    response = api.post("/api/v1/models/", asked | {"method": method, "options": options}, format="json")
    assert response.status_code == 201, response.json()
    return response.json()


def test_masks_alone_give_class_maps_shares_and_verdicts(api, pages, dataset):
    for seed in 1, 2, 3:
        mark(api, uploaded(api, contents(f"tray{seed}", seed, **TRAY), samples="auto"), bruises(seed))
    model = train(api, "svm")
    assert model["options"]["learn_from"] == "regions"
    assert model["metrics"]["test"]["pixels"]["balanced_accuracy"] > 0.85
    page = pages.get(model["url"].replace("/api/v1", "")).text
    assert all(words in page for words in ("Pixel by pixel", "MNF images", "learned on validation"))
    assert all(words in page for words in FRUIT_FIGURES)

    results = post(api, contents("new", 9, **TRAY), f"{model['url']}predictions/").json()["results"]
    assert [one["value"] for one in results] == ["sound", "bruise"] * 3
    for one, truth in zip(results, tray(9, **TRAY).fruit, strict=True):
        [heat] = one["heatmaps"]
        classes = np.load(io.BytesIO(api.get(heat["class_map"]).content))
        share = (classes == heat["classes"].index("bruise")).sum() / (classes >= 0).sum()
        assert one["damaged_share"] == pytest.approx(share)
        assert share == pytest.approx(truth.defect_mask.sum() / truth.mask.sum(), abs=0.04)
        assert (heat["kind"], heat["found_nothing"]) == ("class_map", one["value"] == "sound")


def test_with_no_sound_class_the_page_judges_pixels_and_the_viewer_colours_every_class(api, pages, dataset):
    for seed in 1, 2:
        scan = uploaded(api, contents(f"tray{seed}", seed, **TRAY), samples="auto")
        mark(api, scan, bruises(seed), unmarked="skin")
    model = train(api, "sam")
    page = pages.get(model["url"].replace("/api/v1", "")).text
    assert "Pixel accuracy" in page
    assert [words for words in FRUIT_FIGURES if words in page] == []

    prediction = api.post(f"{model['url']}predictions/", {"scan": scan["id"]}).json()
    view = f"/datasets/berries/scans/{scan['id']}/view/"
    key = dict(pages.get(f"{view}heat/?model=defects").json()["legend"]["key"])
    tile = pages.get(f"{view}tile/?layer=heat&level=0&row=0&column=0&prediction={prediction['id']}")
    [heat] = prediction["results"][1]["heatmaps"]
    classes = np.load(io.BytesIO(api.get(heat["class_map"]).content))
    drawn = np.asarray(Image.open(io.BytesIO(tile.content)))[
        Box(**heat["box"]).rows, Box(**heat["box"]).columns
    ]
    for place, name in enumerate(heat["classes"]):
        assert {f"#{pixel.tobytes().hex()}" for pixel in drawn[classes == place]} == {key[name]}
    assert not drawn[classes < 0].any()


def test_patch_cnn_learns_from_photos_and_shows_the_studys_figures(api, pages, dataset):
    def photo(seed):
        view = simulate_citrus(seed, label="healthy", side=64, angles=[0]).views[0]
        lesion = (np.hypot(*(np.indices((64, 64)) - 26 - seed)) < 8) & bool(seed % 2)
        return {f"F{seed}.png": png(np.where(lesion[..., None], np.uint8([70, 45, 30]), view.image))}, lesion

    for seed in range(8):
        files, lesion = photo(seed)
        mark(api, uploaded(api, files), lesion)
    model = train(api, "patch_cnn", epochs=30)
    page = pages.get(model["url"].replace("/api/v1", "")).text
    assert all(words in page for words in ("kernels", "feature maps", "Four segmentations", "histograms"))
    answers = [post(api, photo(seed)[0], f"{model['url']}predictions/").json() for seed in (9, 10)]
    assert [one["results"][0]["value"] for one in answers] == ["bruise", "sound"]
