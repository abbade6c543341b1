import csv

import pytest

from inspection.models import Comparison, Model
from tests.inspection.orchard import created, post, refused, stock
from tests.inspection.sheets import downloaded

BLIND = {"method": "pls", "options": {"low_nm": 980}}  # past the band that holds the answer
BROKEN = {"method": "pls", "options": {"low_nm": 2000}}


@pytest.fixture(autouse=True)
def _spectra(api):
    stock(api)


def compare(api, *candidates, **fields):
    return post(
        api, "comparisons", **{"dataset": "berries", "target": "Brix", "candidates": candidates} | fields
    )


def test_the_best_wins_and_is_live_and_a_failed_candidate_sinks_no_other(api):
    comparison = created(compare(api, BROKEN, BLIND, "pls", name="sugar"))

    best, blind, broken = comparison["candidates"]
    assert (best["label"], best["rank"], best["model"]["ref"], best["model"]["live"]) == (
        "pls",
        1,
        "sugar@3",
        True,
    )
    assert best["score"] == pytest.approx(best["model"]["metrics"]["validation"]["rmse"])
    assert (blind["label"], blind["clearly_behind"]) == ("pls (low_nm 980)", True)
    assert blind["behind"] == pytest.approx(blind["score"] - best["score"])
    assert min(best["size_bytes"], best["fit_seconds"], best["predict_seconds"]) > 0
    assert (broken["rank"], broken["status"], broken["score"]) == (None, "failed", None)
    assert (comparison["clear_winner"], comparison["samples"]) == (True, 30)
    assert len({model.training_set_id for model in Model.objects.all()}) == 1

    text = downloaded(api, comparison["tables"]["ranking"].replace("xlsx", "csv")).decode("utf-8-sig")
    assert [row["rank"] for row in csv.DictReader(text.splitlines())] == ["1", "2", ""]
    assert b"pls (low_nm 980)" in api.get(comparison["plots"][0]["url"]).content


def test_equal_candidates_have_no_clear_winner(api):
    comparison = created(compare(api, "pls", "sam", target="taste"))

    assert (comparison["figure"], comparison["clear_winner"]) == ("accuracy", False)
    assert comparison["verdict"].startswith("No clear winner")


def test_a_comparison_in_which_all_fail_gives_their_cause(api):
    assert "2000" in refused(compare(api, BROKEN, BROKEN))["detail"]


def test_a_bad_candidate_is_refused_before_any_is_trained(api):
    assert refused(compare(api, "pls"))["code"] == "bad_candidates"
    assert refused(compare(api, "pls", "sam"))["code"] == "unsupported_target"
    assert refused(compare(api, "pls", {"method": "svm", "options": {"c": -1}}))["code"] == "bad_options"
    assert Comparison.objects.count() == Model.objects.count() == 0


def test_cancelling_a_comparison_cancels_its_candidates(api, finish_jobs):
    slow = {"method": "cnn1d", "options": {"epochs": 20000, "early_stopping": False}}
    fields = {"dataset": "berries", "target": "Brix", "candidates": [slow, slow]}
    comparison = api.post("/api/v1/comparisons/", fields, format="json", headers={"Prefer": "wait=1"}).json()
    api.post(f"{comparison['job']}cancel/")
    finish_jobs()

    comparison = api.get(comparison["url"]).json()
    assert {one["status"] for one in [comparison, *comparison["candidates"]]} == {"cancelled"}
