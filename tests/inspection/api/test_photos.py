import io
import zipfile

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from datasets.code_families import families
from datasets.grouping import group_captures
from inspection.models import Label, Observation
from inspection.services.class_folders import class_folder, labels_in
from inspection.services.pixels import open_calibrated
from tests.inspection.photos import picture
from tests.inspection.trays import codes, contents, post, uploaded, zipped

DATASET = "/api/v1/datasets/berries/"


def set_pattern(api, pattern):
    api.patch(DATASET, {"scan_settings": {"name_pattern": pattern}}, format="json")


def add_folder(api, finish_jobs, files, **fields):
    answer = post(api, zipped(files, "photos.zip"), to=f"{DATASET}batches/", **fields).json()
    finish_jobs()
    return answer


def labels():
    return set(Label.objects.current().values_list("sample__code", "attribute__name", "vote"))


def fetched(api, url):
    return io.BytesIO(b"".join(api.get(url).streaming_content))


def test_a_sideways_photo_and_a_deep_xray_show_properly_and_come_back_unchanged(api, dataset):
    exif = Image.Exif()
    exif[274] = 6
    set_pattern(api, "{sample}_{modality}_{view}")
    for name, content, expected in [
        ("7_photo_60.jpg", picture(1, kind="JPEG", exif=exif), ("rgb", 64, 56, 3)),
        ("7_X-ray_60.png", picture(1, "xray"), ("xray", 56, 64, 1)),
    ]:
        scan = uploaded(api, {name: content})
        assert (scan["modality"], scan["height"], scan["width"], scan["bands"]) == expected
        assert (codes(scan), scan["view"], scan["checks"]) == (["7"], "60", [])
        shown = np.asarray(Image.open(fetched(api, scan["overlay"])))[..., 0]
        assert (shown.shape, shown[0, 0] < 50, shown[28, 28] > 150) == (expected[1:3], True, True)
        assert zipfile.ZipFile(fetched(api, scan["download"])).read(name) == content


def test_a_grey_picture_can_be_called_a_photo_later_and_stays_the_same_fruit(api, dataset):
    scan = uploaded(api, {"a.png": picture(1, "xray")}, samples="7")
    before = Observation.objects.get().calibration
    changed = api.patch(scan["url"], {"modality": "photo"}, format="json").json()
    assert (changed["modality"], changed["bands"], codes(changed)) == ("rgb", 3, ["7"])
    assert api.post(f"{scan['url']}segment/").json()["modality"] == "rgb"
    assert open_calibrated(before).bands == 1


def test_any_outline_drawn_on_a_photo_replaces_its_one_fruit(api, dataset):
    scan = uploaded(api, {"a.png": picture(1)})
    api.post(f"{scan['url']}observations/", {"polygon": [[0, 0], [6, 0], [6, 6], [0, 6]]}, format="json")
    again = api.post(f"{scan['url']}segment/").json()
    assert (codes(again), again["observations"][0]["box"]["width"] < 9) == (["a"], True)


def test_what_is_no_one_picture_is_refused_and_not_kept(api, dataset):
    for files, fields, code in [
        ({"a.jpg": picture(1, kind="JPEG")[:-200]}, {}, "unreadable_file"),
        ({"a.jpg": picture(1), "b.tif": picture(1, "xray", "TIFF")}, {}, "several_captures"),
        ({"a.jpg": picture(1)}, {"folder_attribute": "grade"}, "no_class_folder"),
        (contents(), {"modality": "xray"}, "wrong_modality"),
    ]:
        response = post(api, files, **fields)
        assert (response.status_code, response.json()["code"]) == (400, code)
    assert not dataset.scans.exists()


@pytest.mark.parametrize("pattern", [None, "{class}/{sample}"])
def test_class_folders_bring_labels_and_one_name_in_two_is_two_fruit(api, dataset, finish_jobs, pattern):
    set_pattern(api, pattern)
    files = {
        "bad/1.jpg": picture(1),
        "bad/2.jpg": picture(2),
        "good/1.jpg": picture(3),
        "good/2.jpg": picture(2),
    }
    answer = add_folder(api, finish_jobs, files)
    assert (answer["stored"], "same pixels" in answer["results"][3]["refusal"]) == (3, True)
    assert labels() == {("1", "class", "bad"), ("2", "class", "bad"), ("good_1", "class", "good")}
    assert not dataset.scans.exclude(checks=[]).exists()


def test_views_stay_with_their_own_fruit_and_a_fruit_may_change_its_class(api, dataset, finish_jobs):
    set_pattern(api, "{sample}_{view}")
    names = ["a/1_0", "a/1_90", "b/1_0", "b/1_180", "c/2_0", "d/2_90"]
    add_folder(
        api,
        finish_jobs,
        {f"{name}.jpg": picture(seed) for seed, name in enumerate(names)},
        folder_attribute="grade",
    )
    found = Observation.objects.order_by("scan").values_list("sample__code", flat=True)
    assert list(found) == ["1", "1", "b_1", "b_1", "2", "2"]


@pytest.mark.parametrize(
    ("name", "pattern", "folder"),
    [
        ("set/train/good/1", None, "good"),
        ("set/A/x-ray/1", None, "A"),
        ("set/late/day3/front/1", None, "late"),
        ("set/late/7/rgb_0", "{sample}/{modality}_{view}", "late"),
        ("set/late/7", "{state}/{sample}", None),
    ],
)
def test_a_class_is_the_nearest_folder_that_means_nothing_else(name, pattern, folder):
    assert class_folder(name, pattern) == folder


def test_a_stray_photo_beside_the_class_folders_has_no_class():
    grouping = group_captures(["set/rig.jpg", "set/good/1.jpg", "set/bad/1.jpg"])
    assert labels_in(grouping.captures, None) == {"set/good/1": "good", "set/bad/1": "bad"}


def test_guessed_codes_that_differ_by_modality_or_angle_may_be_one_fruit():
    found = families(["C1_rgb_000", "C1_rgb_060", "C1_X-ray_000", "7_rgb", "7_xray", "8_rgb"])
    assert [{one.stem for one in family} for family in found] == [{"C1"}, {"7"}]


def test_photos_are_no_spectra_and_do_not_upset_a_cubes_checks(api, dataset):
    for seed in range(2):
        uploaded(api, {f"p{seed}.png": picture(seed)})
    assert uploaded(api, samples="auto")["checks"] == []
    assert api.get(f"{DATASET}spectra/").json()["count"] == 6
    assert len(fetched(api, f"{DATASET}spectra/?format=csv").readlines()) == 7


def test_the_grid_orders_views_and_names_the_missing_ones_in_as_many_queries_at_any_size(
    api, pages, dataset, finish_jobs
):
    def queries():
        with CaptureQueriesContext(connection) as made:
            assert pages.get("/datasets/berries/views/").status_code == 200
        return len(made)

    set_pattern(api, "{sample}_{timepoint}_{modality}_{view}")
    names = [
        "a_3h_xray_60",
        "a_3h_rgb_120",
        "a_3h_rgb_60",
        "b_24h_rgb_060",
        "b_3h_rgb_60deg",
        "b_3h_rgb_120",
        "b_3h_xray_60",
    ]
    files = {f"{name}.png": picture(seed) for seed, name in enumerate(names)}
    add_folder(api, finish_jobs, dict(list(files.items())[:3]))
    few = queries()
    add_folder(api, finish_jobs, files)
    dataset.samples.create(code="never scanned")
    assert queries() == few
    lacking, unscanned = api.get(f"{DATASET}views/?incomplete=true").json()["results"]
    assert [
        (row["timepoint"], [tuple(one.values()) for one in row["missing"]]) for row in lacking["timepoints"]
    ] == [
        ("3h", []),
        ("24h", [("rgb", "120"), ("xray", "60")]),
    ]
    assert len(unscanned["timepoints"][0]["missing"]) == 3
    assert pages.get("/datasets/berries/views/").text.count('class="missing"') == 5
