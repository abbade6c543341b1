import pytest

from tests.inspection.sheets import ROOT, imported, values
from tests.inspection.trays import codes, contents, corners, failed, uploaded


@pytest.fixture
def scan(api, dataset):
    scan = uploaded(api, samples="a,b,c,d,e,f")
    imported(
        api, "sample,brix\n" + "".join(f"{code},{10.5 + index}\n" for index, code in enumerate("abcdef"))
    )
    return scan


def segmented(api, scan, **settings):
    assert api.patch(f"{ROOT}/", {"scan_settings": settings}, format="json").status_code == 200
    return api.post(f"{scan['url']}segment/").json()


def test_names_follow_their_fruit_and_not_their_position(api, scan, finish_jobs):
    assert api.delete(scan["observations"][1]["url"]).status_code == 204
    finish_jobs()
    again = segmented(api, scan, segmentation="otsu")
    assert [(one["position"], one["sample"]) for one in again["observations"]] == list(enumerate("acdef", 1))
    assert values(api)["b"] == {"brix": 11.5}


def test_a_segmentation_that_loses_the_fruit_loses_no_name(api, scan):
    lost = segmented(api, scan, segmentation={"min_area": 100_000})
    assert codes(lost) == []
    assert "fruit_lost" in failed(lost)
    found = segmented(api, scan, segmentation=None)
    assert (codes(found), failed(found)) == (list("abcdef"), [])


def test_a_redrawn_fruit_keeps_its_name_and_its_outline_outlasts_segmenting(api, scan):
    old = scan["observations"][2]
    outline = {"polygon": corners(old["box"], margin=4), "replaces": old["id"]}
    drawn = api.post(f"{scan['url']}observations/", outline, format="json").json()["observations"][2]
    assert (drawn["sample"], drawn["drawn"]) == ("c", True)
    assert drawn["box"]["left"] == old["box"]["left"] + 4
    assert segmented(api, scan, segmentation="otsu")["observations"][2]["box"] == drawn["box"]


def test_an_outline_over_another_fruit_is_refused_and_changes_nothing(api, scan):
    outline = {"polygon": corners(scan["observations"][0]["box"])}
    response = api.post(f"{scan['url']}observations/", outline, format="json")
    assert (response.status_code, response.json()["code"]) == (409, "outlines_overlap")
    after = api.get(scan["url"]).json()
    assert (after["status"], after["observations"]) == ("done", scan["observations"])


def test_renaming_a_fruit_points_it_at_another_sample_and_moves_no_label(api, scan):
    first = scan["observations"][0]["url"]
    assert api.patch(first, {"sample": "b"}, format="json").json()["code"] == "duplicate_code"
    assert api.patch(first, {"sample": "z"}, format="json").json()["sample"] == "z"
    assert (values(api)["a"], values(api)["z"]) == ({"brix": 10.5}, {})


def test_discarding_a_stray_object_lets_the_given_codes_apply(api, dataset, finish_jobs):
    scan = uploaded(api, contents(), samples="a,b,c,d,e")
    api.delete(scan["observations"][0]["url"])
    finish_jobs()
    assert codes(api.get(scan["url"]).json()) == list("abcde")
