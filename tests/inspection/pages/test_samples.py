import re

import pytest
from django.contrib.auth.models import User

from inspection.models import Observation, Sample
from tests.inspection.sheets import PAGES, downloaded, imported, listed, values


@pytest.fixture(autouse=True)
def _filled(api, dataset):
    rows = "12a,9.5,Gala,1,2,3\n12b,12.5,Gala,1,2,4\n<i>,125,Fuji,1,2,5\nx,11,,1,3,5\n"
    imported(api, f"sample,Brix,Variety,900,910,920\n{rows}", "spectra")


def page_of(code):
    return Sample.objects.get(code=code).get_absolute_url()


def codes_in(response):
    return re.findall(r'/samples/\d+/">([^<]*)<', response.text)


def test_filters_add_up_and_the_export_holds_what_was_found(pages):
    found = pages.get(f"{PAGES}/samples/?variety=gala&where=Brix&how=gte&value=10", follow=True)
    assert codes_in(found) == ["12b"]
    assert codes_in(pages.get(f"{PAGES}/samples/?flagged=true")) == ["&lt;i&gt;"]

    offers = pages.get(f"{PAGES}/exports/?{found.request['QUERY_STRING']}").text
    files = [
        downloaded(pages, link.replace("&amp;", "&"))
        for link in re.findall(r'"([^"]*format=csv[^"]*)"', offers)
    ]
    assert [file.splitlines()[1:] for file in files] == [
        [b"12b,12.5,Gala,"],
        [b"12b,12.5,Gala"],
        [b"12b,1,2,4"],
        [b"12b,,"],
    ]


def test_a_mistaken_filter_is_explained(pages):
    assert "is not one" in pages.get(f"{PAGES}/samples/?brix=sweet").text


def test_a_samples_page_shows_its_spectra_labels_and_history(api, pages):
    imported(api, "sample,judge,Brix,Bruise\n12a,,10.5,\n12a,Li,,yes\n12a,Bo,,yes\n12a,Cy,,no\n")
    text = pages.get(page_of("12a")).text

    assert "<del>9.5</del> → 10.5" in text
    assert "67% agree" in text
    assert 'points="60.0,215.0 375.0,112.5 690.0,10.0"' in text


def test_two_codes_of_one_fruit_are_merged_only_if_their_labels_can_both_stay(api, pages):
    assert "Correct one" in pages.post(page_of("12b") + "merge/", {"into": "12A"}, follow=True).text
    assert [one["view"] for one in listed(api, "spectra")] == [""] * 4
    pages.post(page_of("12b") + "merge/", {"into": "12A", "view": "b"})
    assert "merge the two" in pages.post(page_of("12a") + "rename/", {"code": "X"}, follow=True).text
    assert "<del>12a</del> → 12" in pages.post(page_of("12a") + "rename/", {"code": "12"}, follow=True).text

    assert [one["view"] for one in listed(api, "spectra", sample="12")] == ["", "b"]
    assert {one["view"]: one["value"] for one in listed(api, "labels", sample="12", attribute="Brix")} == {
        "": 9.5,
        "b": 12.5,
    }


def test_a_sample_or_one_observation_is_excluded_with_a_reason(api, pages):
    pages.post(page_of("x") + "exclusion/", {"reason": "mould"})
    seen = Observation.objects.get(sample__code="12a")
    pages.post(page_of("12a") + "exclusion/", {"observation": seen.pk, "reason": "blurred"})

    assert list(values(api, excluded="true")) == ["x"]
    assert [one["excluded"] for one in listed(api, "spectra")] == ["blurred", "", "", ""]
    assert pages.post(page_of("x") + "exclusion/", {"observation": seen.pk}).status_code == 404


def test_a_viewer_only_looks_and_a_stranger_sees_nothing(pages, dataset):
    viewer, stranger = (User.objects.create_user(name) for name in ("vic", "sam"))
    dataset.memberships.create(user=viewer, role="viewer")
    one_import, attribute = dataset.imports.get().get_absolute_url(), dataset.attributes.first()
    forms = [one_import, *(f"{PAGES}/{page}/" for page in ("imports", "labels", "attributes"))]
    actions = [f"{page_of('x')}{action}/" for action in ("rename", "merge", "exclusion")]
    actions += [f"{one_import}undo/", f"{PAGES}/attributes/{attribute.pk}/"]

    for user, reading, writing in ((viewer, 200, 403), (stranger, 404, 404)):
        pages.force_login(user, "django.contrib.auth.backends.ModelBackend")
        for address in [*forms, page_of("x"), f"{PAGES}/samples/", f"{PAGES}/exports/"]:
            assert pages.get(address).status_code == reading
        for address in forms + actions:
            assert pages.post(address).status_code == writing
