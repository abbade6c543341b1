import csv
import io

import pytest

from inspection.models import Attribute, Prediction
from tests.inspection import trays
from tests.inspection.orchard import created, post, refused, spectra_table, stock, trained
from tests.inspection.sheets import downloaded, imported, listed, values

PREDICTIONS = "/api/v1/models/sugar/predictions/"


@pytest.fixture
def on_trays(api, dataset):
    made, sheet = trays.labelled_trays(3)
    scans = [trays.uploaded(api, files, samples=codes) for files, codes in made]
    imported(api, sheet)
    trained(api, target="brix")
    return scans


def correct(api, prediction, **fields):
    return post(api, f"predictions/{prediction['id']}/corrections", **fields)


def test_a_run_gives_the_answers_of_single_predictions_and_says_what_it_left_out(api, on_trays):
    trays.uploaded(api, trays.only(trays.contents("bare", 8), "bare"))
    trays.uploaded(api, trays.contents("unnamed", 9))
    run = created(post(api, "models/sugar/runs"))
    answers = api.get(run["results"]).json()["results"]
    single = created(post(api, "models/sugar/predictions", scan=on_trays[1]["id"]))["results"]
    assert [(one["sample"], one["value"]) for one in answers[6:12]] == [
        (one["sample"], one["value"]) for one in single
    ]
    assert [(one["sample"], one["side"]) for one in answers[18:]] == [(None, "")] * 6
    assert (
        "6 fruit got no answer"
        in next(one for one in run["warnings"] if one["code"] == "wrong_units")["detail"]
    )

    api.delete(on_trays[0]["url"])
    table = list(
        csv.DictReader(io.StringIO(downloaded(api, run["results"], format="csv").decode("utf-8-sig")))
    )
    assert (len(table), table[0]["sample"]) == (18, "T2-1")
    assert float(table[0]["predicted brix"]) == pytest.approx(single[0]["value"])


def test_a_run_on_another_datasets_table_is_right_and_one_that_cannot_be_read_fails(api):
    stock(api)
    trained(api, target="taste")
    stock(api, "autumn", spectra_table(6, seed=3, prefix="g"))
    run = created(post(api, "models/sugar/runs", dataset="autumn"))
    assert [one["value"] for one in api.get(run["results"]).json()["results"]] == ["sour", "sweet"] * 3
    stock(api, "visible", "sample,400,410,420,430\na,0.1,0.2,0.3,0.4\n")
    assert refused(post(api, "models/sugar/runs", dataset="visible"))["code"] == "wrong_bands"


def test_correcting_an_uploaded_tray_adds_it_once_and_labels_only_those_fruit(api, on_trays):
    prediction = trays.post(api, trays.contents("new", 9), to=PREDICTIONS).json()
    assert refused(correct(api, prediction, position=2, value="sweet"))["code"] == "invalid_label"
    assert refused(correct(api, prediction, position=7, value=1))["code"] == "unknown_position"
    first = created(correct(api, prediction, position=2, value=11.5))["sample"]
    created(correct(api, prediction, position=5, value="7,5", sample="late"))
    *_, scan = listed(api, "scans")
    assert trays.codes(scan) == [None, first, None, None, "late", None]
    assert (values(api)[first], values(api)["late"]) == ({"brix": 11.5}, {"brix": 7.5})

    stored = created(post(api, "models/sugar/predictions", scan=on_trays[0]["id"]))
    Attribute.objects.filter(name="brix").update(factor=2)
    assert created(correct(api, stored, position=3, value=20))["sample"] == "T1-3"
    assert values(api)["T1-3"]["brix"] == 20

    unkept = trays.post(api, trays.contents("gone", 10), to=PREDICTIONS, keep_input="false").json()
    assert refused(correct(api, unkept, value=9), 409)["code"] == "input_not_kept"
    about_to_go = trays.post(api, trays.contents("going", 11), to=PREDICTIONS).json()
    Prediction.objects.filter(pk=about_to_go["id"]).update(keep_input=False)
    assert refused(correct(api, about_to_go, value=9), 409)["code"] == "input_not_kept"


def test_a_tables_row_joins_a_known_code_only_if_a_person_says_so_and_predictions_are_found(api):
    stock(api)
    trained(api, target="taste")
    prediction = trays.post(api, {"later.csv": spectra_table(3, seed=5).encode()}, to=PREDICTIONS).json()
    assert refused(correct(api, prediction, position=2, value="sour"), 409)["code"] == "code_needed"
    for value in ("bitter", "Sour"):
        created(correct(api, prediction, position=2, value=value, sample="n1"))
    assert (values(api)["n1"], len(listed(api, "spectra", sample="n1"))) == ({"taste": "sour"}, 1)

    trays.post(api, {"other.csv": spectra_table(1, seed=6, prefix="梨").encode()}, to=PREDICTIONS)
    for text, found in {
        "ATER": ["later.csv"],
        "sweet": ["later.csv"],
        "梨0": ["other.csv"],
        "box": [],
    }.items():
        assert [one["input"] for one in api.get(PREDICTIONS, {"search": text}).json()["results"]] == found
