import pytest
from django.contrib.auth.models import User

from tests.inspection.sheets import ROOT, imported, listed, send, values

pytestmark = pytest.mark.usefixtures("dataset")


def put(api, labels):
    return api.post(f"{ROOT}/labels/", labels, format="json")


def test_readings_are_kept_and_averaged_and_a_mean_is_not_a_fourth(api):
    imported(api, "sample,Brix 1 (%),Brix 2 (%),Brix 3 (%),Mean\n007,12,12.5,13,12.6\nA2,,,,9.5\n")

    assert [label["readings"] for label in listed(api, "labels")] == [[12, 12.5, 13], [9.5]]
    assert values(api) == {"007": {"Brix": 12.5}, "A2": {"Brix": 9.5}}
    assert [(one["name"], one["kind"], one["unit"]) for one in listed(api, "attributes")] == [
        ("Brix", "number", "%")
    ]


def test_a_corrected_sheet_replaces_and_a_blank_changes_nothing(api):
    imported(api, "sample,brix,variety\na,125,Gala\na,12.7,Gala\nb,9.1,Fuji\n")
    report = imported(api, "SAMPLE;BRIX;Variety\na;12,5;\nb;NA;FUJI\n")["report"]

    assert values(api) == {"a": {"brix": 12.5, "variety": "Gala"}, "b": {"brix": 9.1, "variety": "Fuji"}}
    assert report["changed"] == [
        {"row": 2, "sample": "a", "changes": [{"attribute": "brix", "old": [125, 12.7], "new": [12.5]}]}
    ]
    history = api.get(listed(api, "samples")[0]["url"] + "history/").json()["results"]
    assert [history[0][key] for key in ("what", "old", "new", "by")] == ["brix", [125, 12.7], [12.5], "ada"]


@pytest.mark.parametrize(
    "sheet",
    [
        "sample,judge,bruise\na,Li,yes\na,Bo,YES \na,Cy,no\nb,Li,yes\nb,Bo,no\n",
        "sample,bruise (judge 1),bruise (judge 2),bruise (judge 3)\na,yes,yes,no\nb,yes,no,\n",
    ],
)
def test_judges_vote_and_a_tie_is_no_label(api, sheet):
    imported(api, sheet)

    a, b = (sample["labels"][0] for sample in listed(api, "samples"))
    assert (a["value"], a["agreement"]) == ("yes", pytest.approx(2 / 3))
    assert (b["value"], b["flags"]) == (None, ["tie"])
    assert list(values(api, bruise="Yes")) == ["a"]
    assert not values(api, bruise="no")


def test_a_factor_scales_the_value_and_leaves_readings_as_typed(api):
    imported(api, "sample,Brix\na,6.1\na,6.3\n")
    address = listed(api, "attributes")[0]["url"]

    assert api.patch(address, {"factor": 2}, format="json").status_code == 200
    assert [(label["readings"], label["value"]) for label in listed(api, "labels")] == [([6.1, 6.3], 12.4)]
    assert list(values(api, brix="12.4")) == ["a"]
    assert api.patch(address, {"factor": 0}, format="json").status_code == 400


def test_slips_are_flagged_in_the_report_the_list_and_the_filter(api):
    rows = "".join(f"s{n},{11 + n / 5},{11.1 + n / 5}\n" for n in range(12))
    report = imported(api, f"sample,Brix 1,Brix 2\n{rows}slip,125,125\napart,10.5,13.5\n")["report"]

    assert [row["row"] for row in report["flagged"]] == [14, 15]
    flags = {
        sample["code"]: sample["labels"][0]["flags"] for sample in listed(api, "samples", flagged="true")
    }
    assert flags == {"slip": ["outlier"], "apart": ["disagree"]}


def test_json_labels_are_saved_together_or_not_at_all(api):
    assert put(api, {"sample": "a", "attribute": "Brix (%)", "value": [12, "12,5"]}).status_code == 201
    refused = put(
        api, [{"sample": code, "attribute": "brix", "value": v} for code, v in (("a", 1), ("b", "sweet"))]
    )

    assert (refused.status_code, refused.json()["code"]) == (400, "invalid_label")
    assert values(api) == {"a": {"Brix": 12.25}}
    assert put(api, {"sample": "a", "attribute": "brix", "value": None}).json()["labels"] == []
    put(api, {"sample": "a", "attribute": "brix", "clear": True})
    assert values(api) == {"a": {}}


def test_another_unit_is_refused_rather_than_mixed_in(api):
    imported(api, "sample,Weight (g)\na,120\n")

    assert send(api, "sample,weight (kg)\nb,0.13\n").json()["code"] == "unit_differs"


def test_a_viewer_reads_but_cannot_write_and_a_stranger_sees_nothing(api, api_of, dataset):
    done = imported(api, "sample,brix\na,12\n")
    sample = listed(api, "samples")[0]["url"]
    viewer, stranger = (User.objects.create_user(name) for name in ("vic", "sam"))
    dataset.memberships.create(user=viewer, role="viewer")

    for client, reading, writing in ((api_of(viewer), 200, 403), (api_of(stranger), 404, 404)):
        for address in (
            "samples",
            "labels",
            "spectra",
            "attributes",
            "imports",
            "archive",
            "labels/template",
        ):
            assert client.get(f"{ROOT}/{address}/").status_code == reading
        assert send(client, "sample,brix\na,1\n").status_code == writing
        assert client.post(done["url"] + "undo/").status_code == writing
        assert client.patch(sample, {"excluded": "x"}, format="json").status_code == writing
