import io
import json
import zipfile

import numpy as np
import pytest
from PIL import Image

from datasets.fruit import Box
from inspection.models import Region, StoredFile
from inspection.services.regions import masks_in
from tests.inspection.trays import contents, post, uploaded, zipped

HEIGHT, WIDTH = 124, 190
DATASET = "/api/v1/datasets/berries/"


def png(array):
    buffer = io.BytesIO()
    Image.fromarray(array).save(buffer, "PNG")
    return buffer.getvalue()


def lesion(top=10, left=20, height=8, width=30):
    mask = np.zeros((HEIGHT, WIDTH), np.uint8)
    mask[top : top + height, left : left + width] = 255
    return mask


def send(api, url, files, **fields):
    fields = {"attribute": "defect", "classes": json.dumps({"white": "bruise"})} | fields
    return post(api, files, to=f"{url}regions/", **fields)


def rectangle(left, top, right, bottom, **fields):
    return {"points": [[left, top], [right, top], [right, bottom], [left, bottom]], **fields}


def draw(api, scan, *polygons, **fields):
    body = {"attribute": "defect", "polygons": polygons, **fields}
    return api.post(f"{scan['url']}regions/", body, format="json")


def marked():
    masks = masks_in(Region.objects.current(), Box(0, 0, HEIGHT, WIDTH))
    return {name: int(mask.sum()) for name, mask in masks.items()}


@pytest.fixture
def scan(api, dataset):
    return uploaded(api, samples="auto")


def test_a_mask_sent_straight_after_its_scan_comes_back_pixel_for_pixel(api, dataset):
    scan = post(api, contents(), headers={"Prefer": "respond-async"}).json()
    response = send(api, scan["url"], {"mask.png": png(lesion())}, unmarked="sound")
    assert response.status_code == 201, response.json()
    by_class = {one["value"]: one for one in api.get(f"{scan['url']}regions/").json()["results"]}
    assert by_class["bruise"]["box"] == {"top": 10, "left": 20, "height": 8, "width": 30}
    rest = np.asarray(Image.open(io.BytesIO(api.get(by_class["sound"]["mask"]).content)))
    assert np.array_equal(rest, 255 - lesion())


def test_painting_over_and_erasing_leave_old_rows_as_they_were_and_can_be_undone(api, scan):
    first = draw(api, scan, rectangle(10, 10, 34, 34, **{"class": "Bruise"})).json()
    draw(api, scan, rectangle(30, 10, 39, 34, value="rot"))
    draw(
        api, scan, rectangle(0, 0, 100, 14, erase=True), {"points": [[90, 90]], "brush": 1, "class": "bruise"}
    )
    assert marked() == {"Bruise": 20 * 20 + 1, "rot": 10 * 20}
    assert Region.objects.get(pk=first["regions"][0]["id"]).area().pixels == 625

    undo = f"{scan['url']}regions/undo/"
    assert api.post(undo, {"edit": first["edit"]}, format="json").json()["code"] == "regions_changed"
    assert [api.post(undo).status_code, marked()] == [204, {"Bruise": 500, "rot": 250}]
    api.post(undo)
    assert api.get(f"{scan['url']}regions/").json()["results"] == first["regions"]
    assert api.delete(first["regions"][0]["url"]).status_code == 204
    assert marked() == {}


def test_a_corrected_mask_replaces_its_namesake_and_the_same_again_changes_nothing(api, scan):
    first = send(api, scan["url"], {"mask.png": png(lesion())}).json()
    assert send(api, scan["url"], {"mask.png": png(lesion())}).json()["regions"] == first["regions"]
    send(api, scan["url"], {"other.png": png(lesion(top=50, width=10))}, classes="255 = rot")
    send(api, scan["url"], {"mask.png": png(lesion(width=5))})
    assert marked() == {"bruise": 40, "rot": 80}
    send(api, scan["url"], {"last.png": png(lesion(top=90))}, replace="true")
    assert marked() == {"bruise": 240}


def test_classes_are_spelled_as_the_labels_and_a_number_has_no_regions(api, dataset):
    scan = uploaded(api, samples="auto", attributes=json.dumps({"Defect": "Bruise", "brix": 12}))
    assert send(api, scan["url"], {"m.png": png(lesion())}).json()["regions"][0]["value"] == "Bruise"
    assert send(api, scan["url"], {"m.png": png(lesion())}, attribute="brix").json()["code"] == "not_a_class"


def test_a_refusal_names_the_cause_and_keeps_nothing(api, scan, dataset):
    stored = StoredFile.objects.count()
    small = send(api, scan["url"], {"m.png": png(lesion()[:50])})
    assert (small.status_code, small.json()["code"]) == (400, "wrong_mask_size")
    assert (
        "value 255 (240 pixels)"
        in send(api, scan["url"], {"m.png": png(lesion())}, classes="").json()["detail"]
    )
    assert (
        draw(api, scan, rectangle(1, 1, 9, 9, value="a"), rectangle(500, 1, 600, 9, value="b")).status_code
        == 400
    )
    assert draw(api, scan, rectangle(1, 1, 9, 9)).status_code == 400
    assert (Region.objects.count(), dataset.attributes.count(), StoredFile.objects.count()) == (0, 0, stored)


def test_many_masks_find_their_scans_by_name(api, dataset):
    scans = [uploaded(api, contents(name, seed)) for seed, name in enumerate(["t_1", "t_10"], 1)]
    masks = {
        "masks/T-10_mask.png": png(lesion()),
        "masks/t_1.png": png(lesion(width=2)),
        "t.png": png(lesion()),
    }
    results = send(api, DATASET, zipped(masks, "masks.zip")).json()["results"]
    assert [one["scan"] for one in results] == [scans[1]["id"], scans[0]["id"], None]
    assert results[2]["error"]["code"] == "no_scan"
    listed = api.get(f"{DATASET}regions/?value=bruise").json()["results"]
    assert {one["scan"]: one["pixels"] for one in listed} == {scans[0]["id"]: 16, scans[1]["id"]: 240}


def test_regions_follow_their_attribute_and_go_into_the_archive(api, scan, dataset):
    send(api, scan["url"], {"mask.png": png(lesion())})
    attribute = f"{DATASET}attributes/{dataset.attributes.get().pk}/"
    assert api.patch(attribute, {"kind": "number"}, format="json").status_code == 409
    api.patch(attribute, {"name": "damage"}, format="json")
    (region,) = api.get(f"{scan['url']}regions/?attribute=damage").json()["results"]
    archive = zipfile.ZipFile(io.BytesIO(b"".join(api.get(f"{DATASET}archive/").streaming_content)))
    assert "damage,bruise,10,20,8,30" in archive.read("regions.csv").decode()
    assert Image.open(archive.open(f"regions/{region['id']}.png")).size == (30, 8)
    assert [archive.read(name) for name in archive.namelist() if name.endswith("/mask.png")] == [
        png(lesion())
    ]
