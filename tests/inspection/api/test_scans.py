import io
import json
import zipfile

import numpy as np
import pytest
from django.conf import settings
from PIL import Image

from inspection.errors import NotFound
from inspection.models import Job, Sample, Scan, StoredFile
from inspection.services.scans import segment_again
from tests.inspection.sheets import ROOT, values
from tests.inspection.trays import SCANS, codes, contents, failed, only, parts, post, tray, uploaded, zipped

pytestmark = pytest.mark.usefixtures("dataset")


def test_a_tray_gives_named_fruit_with_their_true_masks_and_downloads_as_it_came(api):
    scan = uploaded(api, samples="a,b,c,d,e,f", view="top", attributes=json.dumps({"batch": "north"}))
    assert (scan["height"], scan["width"], scan["bands"], scan["units"]) == (124, 190, 24, "reflectance")
    assert (codes(scan), scan["checks"]) == (list("abcdef"), [])
    assert list(values(api, batch="north")) == list("abcdef")
    for seen, truth in zip(scan["observations"], tray().fruit, strict=True):
        found, planted = np.zeros((2, 124, 190), bool)
        mask, box = np.asarray(Image.open(io.BytesIO(api.get(seen["mask"]).content))) > 0, seen["box"]
        found[box["top"] : box["top"] + box["height"], box["left"] : box["left"] + box["width"]] = mask
        planted[truth.box.rows, truth.box.columns] = truth.mask
        assert (found & planted).sum() / (found | planted).sum() > 0.9
    with zipfile.ZipFile(io.BytesIO(b"".join(api.get(scan["download"]).streaming_content))) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == contents()


def test_a_zip_of_a_camera_folder_is_read_like_its_loose_files(api):
    scan = uploaded(
        api, zipped({f"tray/capture/{name}": data for name, data in contents().items()}), samples="auto"
    )
    assert codes(scan) == [f"tray-{position}" for position in range(1, 7)]
    assert scan["units"] == "reflectance"


def test_with_too_few_codes_the_scan_is_kept_and_no_fruit_is_named(api):
    scan = uploaded(api, samples="a,b,c,d,e")
    assert (codes(scan), failed(scan)) == ([None] * 6, ["sample_count_mismatch"])
    assert not Sample.objects.exists()
    mended = api.patch(scan["url"], {"samples": "a,b,c,d,e,f"}, format="json").json()
    assert (codes(mended), failed(mended)) == (list("abcdef"), [])


def test_an_empty_cup_keeps_its_number_on_a_tray_grid(api):
    api.patch(f"{ROOT}/", {"scan_settings": {"tray_grid": "2x3"}}, format="json")
    scan = uploaded(api, contents(empty_cups=(2,)), samples="a,,c,d,e,f")
    assert {one["position"]: one["sample"] for one in scan["observations"]} == {
        1: "a",
        3: "c",
        4: "d",
        5: "e",
        6: "f",
    }


def test_the_name_pattern_gives_code_timepoint_view_and_labels(api):
    pattern = "{condition}/{sample}_{timepoint}_{view}"
    api.patch(f"{ROOT}/", {"scan_settings": {"name_pattern": pattern}}, format="json")
    files = {f"cold/{name}": data for name, data in contents("gala_7_24h_front", rows=1, columns=1).items()}
    scan = uploaded(api, zipped(files, "cold.zip"))
    assert (codes(scan), scan["timepoint"], scan["view"]) == (["gala_7"], "24h", "front")
    api.patch(f"{ROOT}/", {"scan_settings": {"name_pattern": "{sample}"}}, format="json")
    again = api.post(f"{scan['url']}segment/").json()
    assert (codes(again), again["timepoint"], again["view"]) == (["gala_7"], "24h", "front")


def test_a_guessed_code_never_joins_the_sample_of_another_scan(api):
    assert codes(uploaded(api, contents("scan", 1, rows=1, columns=1))) == ["scan"]
    second = uploaded(api, contents("scan", 2, rows=1, columns=1))
    assert (codes(second), failed(second)) == ([None], ["code_taken"])


def test_a_guessed_code_can_be_corrected_and_its_labels_follow(api):
    scan = uploaded(api, contents("scan", rows=1, columns=1), attributes=json.dumps({"batch": "north"}))
    changed = api.patch(scan["observations"][0]["url"], {"sample": "A7"}, format="json")
    assert (changed.status_code, changed.json()["sample"]) == (200, "A7")
    assert list(Sample.objects.values_list("code", "labels__attribute__name")) == [("A7", "batch")]


def test_the_same_pixels_are_stored_once_and_never_become_other_fruit(api):
    first = uploaded(api, samples="a,b,c,d,e,f")
    stored = StoredFile.objects.count()
    again = post(api, contents(), samples="a,b,c,d,e,f")
    assert (again.status_code, again.json()["id"]) == (200, first["id"])
    for refused in (post(api, contents(), samples="u,v,w,x,y,z"), post(api, contents("copy"))):
        assert (refused.status_code, refused.json()["code"]) == (409, "duplicate_scan")
    assert (Scan.objects.count(), Sample.objects.count(), StoredFile.objects.count()) == (1, 6, stored)


def _truncated():
    files = contents()
    return files | {
        name: data[:-100] for name, data in only(files, "tray").items() if not name.endswith(".hdr")
    }


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (_truncated, "bytes"),
        (lambda: only(contents(), "tray.hdr"), "tray.hdr"),
        (lambda: only(contents(), "WHITEREF"), "Only references"),
        (lambda: contents() | contents("other", 2), "2 scans"),
        (lambda: {"scan.zip": b"not a zip"}, "scan.zip"),
        (lambda: zipped({"../tray.hdr": b"ENVI"}), "outside"),
    ],
)
def test_an_unreadable_capture_is_refused_with_its_cause_and_leaves_nothing(api, files, cause):
    response = post(api, files())
    assert response.status_code == 400
    assert cause in response.json()["detail"]
    assert (Scan.objects.count(), Job.objects.count(), StoredFile.objects.count()) == (0, 0, 0)
    assert not list((settings.BRIXEL_HOME / "scratch").iterdir())


def test_a_scan_with_mismatched_references_is_kept_and_can_get_the_right_ones(api):
    files = contents()
    scan = uploaded(api, files | only(contents(bands=20), "WHITEREF"), samples="a,b,c,d,e,f")
    assert (scan["units"], failed(scan)) == ("counts", ["reference_mismatch"])
    mended = api.patch(scan["url"], {"white": parts(only(files, "WHITEREF"))}, format="multipart").json()
    assert (mended["units"], failed(mended), codes(mended)) == ("reflectance", [], list("abcdef"))


def test_shared_references_serve_only_the_scans_that_name_them(api):
    files = contents()
    pair = {"white": parts(only(files, "WHITEREF")), "dark": parts(only(files, "DARKREF"))}
    shared = api.post(f"{ROOT}/references/", pair, format="multipart").json()
    assert uploaded(api, only(files, "tray"), references=shared["id"])["units"] == "reflectance"
    assert uploaded(api, only(contents("bare", 2), "bare"))["units"] == "counts"


def test_other_wavelengths_than_the_datasets_fail_a_check(api):
    uploaded(api)
    odd = uploaded(api, contents("odd", 2, bands=20))
    assert len(odd["checks"]) == 1
    assert "wavelength" in failed(odd)[0]
    assert [one["name"] for one in api.get(SCANS, {"failed_checks": "true"}).json()["results"]] == ["odd"]
    assert api.get(SCANS, {"failed_cheks": "true"}).json()["code"] == "unknown_filter"


def test_deleting_a_scan_removes_its_files_and_unlabelled_samples(api):
    assert api.delete(uploaded(api, samples="auto")["url"]).status_code == 204
    api.post("/api/v1/bin/empty/")
    assert (Sample.objects.count(), StoredFile.objects.count()) == (0, 0)


def test_a_zip_names_its_scan_even_if_its_name_is_a_piece_of_a_files(api):
    assert codes(uploaded(api, zipped(contents("raw", rows=1, columns=1), "a.zip"))) == ["a"]
    assert "holds no files" in post(api, zipped({})).json()["detail"]


def test_zero_is_a_code_and_a_view_can_be_taken_away(api):
    scan = uploaded(api, view="top", timepoint="3h")
    changed = api.patch(scan["url"], {"samples": list(range(6)), "view": ""}, format="json").json()
    assert (codes(changed), changed["view"], changed["timepoint"]) == (list("012345"), "", "3h")


def test_attributes_sent_with_a_scan_replace_those_that_a_miscoded_one_left(api):
    wrong = uploaded(api, samples="a,b,c,d,e,f", attributes=json.dumps({"batch": "north"}))
    api.patch(wrong["url"], {"samples": "u,v,w,x,y,z"}, format="json")
    uploaded(api, contents("other", 2), samples="a,b,c,d,e,f", attributes=json.dumps({"batch": "south"}))
    assert list(values(api, batch="south")) == list("abcdef")
    assert list(values(api, batch="north")) == list("uvwxyz")


def test_one_code_under_two_conditions_fails_a_check(api):
    api.patch(f"{ROOT}/", {"scan_settings": {"name_pattern": "{condition}_{sample}"}}, format="json")
    names = enumerate(["cold_7", "Cold_7", "warm_7"])
    scans = [uploaded(api, contents(name, seed, rows=1, columns=1)) for seed, name in names]
    assert [failed(scan) for scan in scans] == [[], [], ["label_differs"]]


def test_a_scan_that_was_deleted_meanwhile_is_not_found(api, user):
    scan = Scan.objects.get(pk=uploaded(api)["id"])
    api.delete(f"{SCANS}{scan.pk}/")
    with pytest.raises(NotFound):
        segment_again(scan=scan, user=user)
    assert api.get(f"{ROOT}/observations/", {"scan": 10**30}).status_code == 400
