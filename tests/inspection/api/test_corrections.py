"""A correction replaces what it corrects, and undoing it brings that back."""

import pytest

from inspection.models import Observation
from tests.inspection.orchard import spectra_table, trained
from tests.inspection.sheets import ROOT, downloaded, imported, listed, send, values

pytestmark = pytest.mark.usefixtures("dataset")

JUDGED = "sample,judge,brix\na,Ann,125\na,Bo,127\n"


def undo(api, table_import):
    assert api.post(f"{table_import['url']}undo/").status_code == 200


def type_in(api, value, **place):
    label = {"sample": "a", "attribute": "brix", "value": value, **place}
    assert api.post(f"{ROOT}/labels/", label, format="json").status_code in (200, 201)


def brix(api):
    return values(api)["a"]["brix"]


def judges(api):
    return sorted(label["judge"] for label in listed(api, "labels", sample="a"))


def test_an_imported_value_with_no_judge_replaces_the_judges(api):
    imported(api, JUDGED)
    preview = send(api, "sample,brix\na,12.5\n", dry_run=True).json()["report"]
    assert preview["changed"][0]["changes"] == [{"attribute": "brix", "old": [125, 127], "new": [12.5]}]

    correction = imported(api, "sample,brix\na,12.5\n")
    assert (brix(api), correction["report"]["counts"]["labels"]) == (12.5, 1)
    assert imported(api, "sample,brix\na,12.5\n")["report"]["counts"]["unchanged"] == 1
    undo(api, correction)
    assert (brix(api), judges(api)) == (126, ["Ann", "Bo"])


def test_a_typed_value_replaces_the_judges_of_its_own_view_and_history_keeps_them(api):
    imported(api, JUDGED)
    type_in(api, 126)
    type_in(api, 9, view="top")
    assert judges(api) == ["", "Ann", "Bo"]

    type_in(api, 12.5)
    assert sorted(label["value"] for label in listed(api, "labels")) == [9, 12.5]
    assert b"[125.0]" in api.get(f"{ROOT}/samples/{listed(api, 'samples')[0]['id']}/history/").content


def test_judges_stay_if_given_with_the_value_or_after_it_or_if_they_come_to_it(api):
    imported(api, JUDGED)
    imported(api, downloaded(api, f"{ROOT}/samples/", format="csv"))
    assert judges(api) == ["Ann", "Bo"]

    imported(api, f"{JUDGED}a,,120\n")
    assert brix(api) == 124
    imported(api, "sample,brix\na,12\n")
    type_in(api, 13, judge="Cy")
    imported(api, "sample,brix\na,12\n")
    assert brix(api) == 12.5


@pytest.mark.parametrize("value", [12.5, 13])
def test_judges_stay_replaced_until_every_later_correction_is_undone(api, value):
    imported(api, JUDGED)
    first = imported(api, "sample,brix\na,12.5\n")
    second = imported(api, f"sample,brix\na,{value}\nb,11\n")
    undo(api, first)
    assert brix(api) == value
    undo(api, second)
    assert brix(api) == 126


def table(**firsts):
    rows = (f"{code},{first},20,30\n" for code, own in firsts.items() for first in own)
    return "sample,900,910,920\n" + "".join(rows)


def spectra(api):
    return sorted((one["sample"], one["values"][0]) for one in listed(api, "spectra"))


def test_a_new_version_of_a_table_replaces_only_the_spectra_that_it_corrects(api):
    imported(api, table(a=[1, 2], b=[3], c=[4]), "spectra")
    imported(api, table(a=[5]), "spectra")
    before, corrected = spectra(api), table(a=[1, 6], b=[3], d=[7])
    assert before == [("a", 1), ("a", 2), ("a", 5), ("b", 3), ("c", 4)]
    preview = send(api, corrected, "spectra", dry_run=True).json()["report"]
    assert [[row["row"] for row in preview[outcome]] for outcome in ("changed", "new")] == [[3], [5]]
    assert spectra(api) == before

    correction = imported(api, corrected, "spectra")
    assert spectra(api) == [("a", 1), ("a", 5), ("a", 6), ("b", 3), ("c", 4), ("d", 7)]
    assert imported(api, corrected, "spectra")["report"]["counts"]["unchanged"] == 4
    undo(api, correction)
    assert spectra(api) == before


@pytest.mark.parametrize(
    ("order", "left"), [((2, 1), [2, 1]), ((1, 2), [3, 1]), ((0, 2), [3, 2]), ((0, 1), [3, 3])]
)
def test_a_spectrum_corrected_twice_is_that_of_the_last_version_in_force(api, order, left):
    versions = [imported(api, table(a=[first], b=[9]), "spectra") for first in (1, 2, 3)]
    assert spectra(api) == [("a", 3), ("b", 9)]
    for at, first in zip(order, left, strict=True):
        undo(api, versions[at])
        assert spectra(api) == [("a", first), ("b", 9)]


def test_swapped_spectra_are_put_right_and_not_flagged(api):
    imported(api, table(a=[1], b=[2], c=[3]), "spectra")

    assert imported(api, table(a=[2], b=[1], c=[3]), "spectra")["report"]["flagged"] == []
    assert spectra(api) == [("a", 2), ("b", 1), ("c", 3)]


def test_a_model_keeps_the_spectrum_that_it_was_trained_on(api):
    imported(api, spectra_table(), "spectra")
    trained(api)
    old = listed(api, "spectra", sample="f39")[0]
    imported(api, spectra_table().rpartition(",")[0] + ",0.5", "spectra")

    assert [one["values"][-1] for one in listed(api, "spectra", sample="f39")] == [0.5]
    kept = Observation.objects.get(sample__code="f39", cases__isnull=False)
    assert kept.mean_spectrum().tolist() == pytest.approx(old["values"])
