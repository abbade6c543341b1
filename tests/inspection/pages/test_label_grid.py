import pytest

from inspection.models import Attribute, Sample
from tests.inspection.sheets import PAGES, form_values, imported, listed, sent_back, values

GRID = f"{PAGES}/labels/"


@pytest.fixture(autouse=True)
def _labelled(api, dataset):
    imported(api, "sample,Brix (%),Variety\n007,12.3456789,Gala\n008,9.5,\n009,,\n")


def cell(code, attribute):
    return f"{Sample.objects.get(code=code).pk}-{Attribute.objects.get(name=attribute).pk}"


def test_only_typed_cells_are_saved_so_anothers_edit_survives(api, pages):
    grid = pages.get(GRID)
    imported(api, "sample,Brix\n007,13.5\n")
    sent_back(pages, grid, {cell("008", "Brix"): "", cell("009", "Brix"): "10,5; 11,5"})

    assert values(api) == {"007": {"Brix": 13.5, "Variety": "Gala"}, "008": {}, "009": {"Brix": 11}}


def test_a_slip_saves_nothing_and_loses_nothing_that_was_typed(api, pages):
    typed = {cell("008", "Variety"): "Fuji", cell("009", "Brix"): "sweet"}
    refused = sent_back(pages, pages.get(GRID), typed)

    assert refused.text.count('aria-invalid="true"') == 1
    assert values(api)["008"] == {"Brix": 9.5}
    sent_back(pages, refused, {cell("009", "Brix"): "8"})
    assert [values(api)[code] for code in ("008", "009")] == [{"Brix": 9.5, "Variety": "Fuji"}, {"Brix": 8}]


def test_a_judge_types_for_one_view_without_touching_the_whole_fruit(api, pages):
    address = f"{GRID}?view=top&judge=Li"
    sent_back(pages, pages.get(address), {cell("007", "Variety"): "Fuji"})

    labels = listed(api, "labels", attribute="Variety")
    assert [(one["view"], one["judge"], one["value"]) for one in labels] == [
        ("", "", "Gala"),
        ("top", "Li", "Fuji"),
    ]
    assert form_values(pages.get(address))[cell("007", "Variety")] == "Fuji"


def test_attributes_are_added_and_changed(api, pages):
    pages.post(f"{PAGES}/attributes/", {"name": "Bruise", "kind": "class", "factor": "1"})
    brix = Attribute.objects.get(name="Brix")
    change = {"name": "Brix", "kind": "number", "unit": "%", "factor": "2"}

    assert "factor: 1.0 → 2.0" in pages.post(f"{PAGES}/attributes/{brix.pk}/", change, follow=True).text
    assert values(api)["008"] == {"Brix": 19}
    assert cell("007", "Bruise") in form_values(pages.get(GRID))
