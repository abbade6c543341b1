import pytest

from inspection.models import Label, Observation, Sample, TableImport
from inspection.services import import_writing
from inspection.services.import_reading import prepare
from tests.inspection.sheets import ROOT, imported, listed, send, values

pytestmark = pytest.mark.usefixtures("dataset")

SPECTRA = "sample,brix,900,910,920\n007,12,.1,.2,.3\n008,13,.2,.3,.4\n"


def test_a_dry_run_names_each_columns_role_and_each_rows_fate_and_changes_nothing(api):
    imported(api, SPECTRA, "spectra")
    sheet = "Harvest 2026\n\nsample,Brix (%),Grade\n007,12,\n008,13.5,\n7,11,A\n009,about 9,B\n"
    report = imported(api, sheet, dry_run=True)["report"]

    roles = [(column["role"], column["kind"]) for column in report["columns"]]
    assert roles == [("sample", None), ("attribute", "number"), ("attribute", "class")]
    rows = {
        fate: [row["row"] for row in report[fate]] for fate in ("new", "changed", "unmatched", "unreadable")
    }
    assert rows == {"new": [6], "changed": [5], "unmatched": [6], "unreadable": [7]}
    assert report["unmatched"][0]["near"] == ["007"]
    assert values(api) == {"007": {"brix": 12}, "008": {"brix": 13}}


def test_one_unreadable_row_stops_the_whole_import_unless_it_is_skipped(api):
    sheet = "sample,brix\na,12.5\nb,1o.5\nc,11.5\n"
    refused = send(api, sheet)

    assert refused.status_code == 400
    assert "B3" in refused.json()["detail"]
    assert values(api) == {}
    imported(api, sheet, skip_unreadable=True)
    assert list(values(api)) == ["a", "c"]


def test_a_near_match_joins_only_on_request_and_never_one_of_two(api):
    imported(api, "sample,brix\n007,1\nA8,2\na08,3\n")
    imported(api, "sample,grade\n7,A\na-8,B\n", join_near_matches=True)

    assert {code: own.get("grade") for code, own in values(api).items()} == {
        "007": "A",
        "A8": None,
        "a08": None,
        "a-8": "B",
    }


def test_repeating_an_import_changes_nothing(api):
    imported(api, SPECTRA, "spectra")
    counts = imported(api, SPECTRA.replace(",", "\t"), "spectra")["report"]["counts"]

    assert (counts["unchanged"], counts["new"], counts["changed"]) == (2, 0, 0)
    assert (Label.objects.count(), Observation.objects.count()) == (2, 2)


def test_undo_brings_back_old_values_keeps_later_edits_and_removes_the_rest(api, finish_jobs):
    imported(api, "sample,brix\n007,9\n")
    second = imported(
        api, "sample,brix,dm,900,910,920\n007,12,1,.1,.2,.3\n008,13,2,.2,.3,.4\n009,1,3,1,2,4\n", "spectra"
    )
    api.post(f"{ROOT}/labels/", {"sample": "009", "attribute": "brix", "value": 8}, format="json")

    assert api.post(second["url"] + "undo/").json()["applied"] is False
    for _ in ("at once", "and after tidying"):
        assert values(api) == {"007": {"brix": 9}, "009": {"brix": 8}}
        assert listed(api, "spectra") == []
        assert [attribute["name"] for attribute in listed(api, "attributes")] == ["brix"]
        finish_jobs()
    assert (Sample.objects.count(), Observation.objects.count()) == (2, 0)
    assert api.post(second["url"] + "undo/").status_code == 409


def test_a_half_written_import_shows_nothing_and_its_retry_writes_each_row_once(api):
    row = TableImport.objects.get(pk=imported(api, SPECTRA, "spectra", dry_run=True)["id"])
    row.dry_run = False
    row.save()

    for _ in ("the worker dies", "another starts over"):
        plan = prepare(row, lambda *_: None)
        import_writing.write(row, plan, lambda *_: None)
        assert Observation.objects.count() == 2
        assert [listed(api, what) for what in ("samples", "labels", "spectra", "attributes")] == [[]] * 4
    import_writing.apply(row, plan)
    assert values(api) == {"007": {"brix": 12}, "008": {"brix": 13}}
    assert len(listed(api, "spectra")) == 2


def test_columns_corrects_the_mapping(api):
    sheet = "Tag,Anna,Ben,Grade,Note\nx,ok,ok,1,hello\n"
    assert send(api, sheet).json()["code"] == "no_code_column"
    judges = {name: {"attribute": "state", "judge": name} for name in ("Anna", "Ben")}
    imported(api, sheet, columns={"tag": "sample", "Grade": "class", "column E": "ignore", **judges})

    assert values(api) == {"x": {"state": "ok", "Grade": "1"}}
    assert send(api, "sample,brix\na,1\n", columns={"brx": "class"}).json()["code"] == "invalid_columns"
