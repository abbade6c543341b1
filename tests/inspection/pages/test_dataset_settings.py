import pytest
from django.contrib.auth.models import User

from inspection.services.datasets import change_dataset

PAGE = "/datasets/berries/settings/"


def save(pages, dataset, **changes):
    form = pages.get(PAGE).context["form"]
    shown = {field.name: field.value() for field in form if field.value() not in (None, False)}
    response = pages.post(PAGE, shown | changes)
    dataset.refresh_from_db()
    return response


def test_saving_the_page_as_it_is_changes_no_setting(pages, dataset):
    given = {
        "tray_grid": "2x4",
        "white_panel": [1, 2, 30, 40],
        "panel_reflectance": [[400, 0.97], [1000, 0.99]],
        "wavelengths_nm": [400.5, 500, 600],
        "segmentation": {"method": "otsu", "split_touching": False},
    }
    before = change_dataset(dataset=dataset, scan_settings=given).scan_settings
    assert save(pages, dataset).status_code == 302
    assert dataset.scan_settings == before


@pytest.mark.parametrize(
    "typed", ["400.5, 500,600", "400,5\r\n500\r\n600", "{400.5; 500; 600}", "400.5\t500\t600"]
)
def test_wavelengths_are_read_as_people_paste_them(pages, dataset, typed):
    save(pages, dataset, wavelengths_nm=typed)
    assert dataset.scan_settings == {"wavelengths_nm": [400.5, 500, 600]}


def test_a_bad_setting_is_explained_and_not_saved(pages, dataset):
    assert "rows and columns" in save(pages, dataset, tray_grid="eight", name_pattern="{sample}").text
    assert dataset.scan_settings == {}


def test_an_owner_adds_members_but_cannot_leave_the_dataset_ownerless(pages, dataset):
    User.objects.create_user("bo")
    pages.post(f"{PAGE}members/", {"username": "bo", "role": "viewer"})
    assert "only owner" in pages.post(f"{PAGE}members/", {"username": "ada"}, follow=True).text
    assert dict(dataset.memberships.values_list("user__username", "role")) == {"ada": "owner", "bo": "viewer"}
