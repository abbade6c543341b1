import pytest
from django.contrib.auth.models import User

from inspection.models import Dataset
from tests.inspection.orchard import created, post, refused, spectra_table, stock, trained

TEN = [f"f{number:02}" for number in range(10)]


@pytest.fixture
def model(api):
    """Trained on `berries`. `autumn` reuses its codes for other fruit, on a drifted instrument."""
    stock(api)
    stock(api, "autumn", spectra_table(30, seed=1, slope=1.2, bias=1))
    return trained(api)


def test_another_dataset_is_scored_whole_and_its_drift_shows(api, model):
    evaluation = created(post(api, "models/sugar/evaluations", dataset="autumn"))

    test = evaluation["metrics"]["test"]
    assert test["samples"] == 30
    assert test["bias"] == pytest.approx(0.2 * 9.5 + 1, abs=0.3)
    assert set(api.get(evaluation["report"]).json()["by_attribute"]["test"]["batch"]) == {"A", "B", "C"}
    assert api.get("/api/v1/models/sugar@1/evaluations/").json()["results"] == [evaluation]


def test_fruit_that_the_model_learned_are_left_out_even_as_copies(api, model):
    stock(api, "copy", spectra_table(prefix="renamed"))
    for name in ("berries", "copy"):
        evaluation = created(post(api, "models/sugar/evaluations", dataset=name))
        assert evaluation["metrics"]["test"]["rmse"] == pytest.approx(model["metrics"]["test"]["rmse"])
        assert evaluation["left_out"][0]["detail"].startswith("30 fruit left out")

    trained(api, split={"test_fraction": 0})
    assert "40 fruit left out" in refused(post(api, "models/sugar@2/evaluations", dataset="copy"))["detail"]


def test_a_correction_is_tested_on_other_fruit_and_waits_to_be_promoted(api, model):
    corrected = created(post(api, "models/sugar/corrections", dataset="autumn", samples=["F00", *TEN[1:]]))

    assert (corrected["ref"], corrected["corrects"], corrected["live"]) == ("sugar@2", "sugar@1", False)
    assert corrected["correction"]["slope"] == pytest.approx(1 / 1.2, abs=0.03)
    assert [corrected["metrics"][part]["samples"] for part in ("validation", "test")] == [10, 20]
    assert corrected["metrics"]["test"]["rmse"] < 0.25
    again = created(post(api, "models/sugar@2/evaluations", dataset="autumn"))["metrics"]["test"]
    assert (again["samples"], again["rmse"]) == (20, pytest.approx(corrected["metrics"]["test"]["rmse"]))

    on_all = created(post(api, "models/sugar@2/corrections", dataset="autumn"))
    assert (on_all["corrects"], on_all["correction"]["samples"]) == ("sugar@1", 30)
    assert on_all["metrics"]["test"]["rmse"] < 0.25


def test_what_cannot_be_scored_or_corrected_is_refused_with_the_cause(api, model):
    stock(api, "grams", spectra_table(seed=2).replace("°Bx", "g/l"))
    stock(api, "visible", spectra_table(seed=3).replace(",900,", ",400,"))
    trained(api, name="taste", target="taste")

    def code(path, **fields):
        return refused(post(api, f"models/{path}", **fields))["code"]

    assert code("sugar/evaluations", dataset="grams") == "units_differ"
    assert code("sugar/evaluations", dataset="visible") == "wrong_bands"
    assert code("sugar/evaluations", dataset="autumn", target="acid") == "unknown_target"
    assert code("sugar/corrections", dataset="autumn", samples=["f01", "f99"]) == "unknown_samples"
    assert code("sugar/corrections", dataset="autumn", samples=TEN[:3]) == "too_few_labels"
    assert code("taste/corrections", dataset="autumn") == "unsupported_target"
    assert code("sugar/corrections", dataset="visible") == "wrong_bands"
    assert api.get("/api/v1/models/", {"name": "sugar"}).json()["count"] == 1


def test_the_other_datasets_fruit_stay_hidden_from_those_outside_it(api, api_of, model):
    evaluation = created(post(api, "models/sugar/evaluations", dataset="autumn"))
    corrected = created(post(api, "models/sugar/corrections", dataset="autumn"))
    colleague = User.objects.create_user("colleague")
    Dataset.objects.get(name="berries").memberships.create(user=colleague, role="editor")
    theirs = api_of(colleague)

    assert theirs.get(evaluation["url"]).status_code == theirs.get(evaluation["report"]).status_code == 404
    assert theirs.get(corrected["url"]).status_code == 200
    assert theirs.get(f"{corrected['report']}cases.csv").status_code == 403
    assert post(theirs, "models/sugar/evaluations", dataset="autumn").status_code == 404
