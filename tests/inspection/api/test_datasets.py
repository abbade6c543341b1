import pytest
from django.contrib.auth.models import User

DATASETS = "/api/v1/datasets/"


def test_a_new_dataset_keeps_its_settings_and_is_listed(api):
    made = api.post(DATASETS, {"name": "pears", "scan_settings": {"tray_grid": "2x4"}}, format="json")

    assert made.status_code == 201
    assert api.get(made["Location"]).json()["scan_settings"] == {"tray_grid": {"rows": 2, "columns": 4}}
    assert [one["name"] for one in api.get(DATASETS).json()["results"]] == ["pears"]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({"name": "two words"}, 400, "goes into URLs"),
        ({"name": "Berries"}, 409, "already"),
        ({"name": "x", "settings": {}}, 400, "Choose from"),
        ({"name": "x", "scan_settings": {"tray": 1}}, 400, "tray_grid"),
        ({"name": "x", "scan_settings": {"name_pattern": "{sample"}}, 400, "brace"),
        ([], 400, "dictionary"),
    ],
)
def test_a_bad_dataset_is_refused_with_the_cause(api, dataset, body, status, words):
    refusal = api.post(DATASETS, body, format="json")

    assert refusal.status_code == status
    assert refusal.json().keys() == {"code", "detail"}
    assert words in refusal.json()["detail"]


def test_changing_one_setting_keeps_the_others_and_null_restores_a_default(api, dataset):
    url = f"{DATASETS}berries/"
    api.patch(url, {"scan_settings": {"reference_mode": "frame", "panel_reflectance": 0.5}}, format="json")

    changed = api.patch(url, {"scan_settings": {"reference_mode": None}}, format="json")

    assert changed.json()["scan_settings"] == {"panel_reflectance": 0.5}


def test_a_stranger_sees_nothing_and_a_viewer_changes_nothing(api, api_of, dataset):
    other, url = api_of(User.objects.create_user("bo")), f"{DATASETS}berries/"
    assert other.get(url).status_code == 404
    assert other.get(DATASETS).json()["count"] == 0

    api.post(f"{url}members/", {"user": "bo", "role": "viewer"}, format="json")

    assert other.get(url).status_code == 200
    assert other.patch(url, {"description": "mine"}, format="json").json()["code"] == "role_needed"


def test_the_last_owner_cannot_leave(api, dataset):
    assert api.delete(f"{DATASETS}berries/members/ada/").json()["code"] == "last_owner"
    assert api.get(f"{DATASETS}berries/members/").json()["results"] == [{"user": "ada", "role": "owner"}]
