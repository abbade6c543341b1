"""A finished model on another dataset: scoring it, and correcting it for a new camera."""

from dataclasses import replace

import pytest

import mlmodels
from benchmarks.labelled_fruit import quietly
from datasets.problems import InputError
from mlmodels.correction import correct
from mlmodels.evaluation import evaluate
from tests.mlmodels.orchard import WAVELENGTHS, case_of, crops_in, orchard, trained


def on_another_camera(cases):
    ripple = 0.02 * ((WAVELENGTHS > 1100) & (WAVELENGTHS < 1170))
    return [
        case_of(replace(crop, values=1.1 * crop.values + ripple), case.sample, case.label)
        for case, crop in zip(cases, crops_in(cases), strict=True)
    ]


def test_ten_fruit_carry_a_model_over_to_another_camera(tmp_path):
    model, cases = trained("pls", "number")[0], on_another_camera(orchard("number", 70, seed=1))
    before = evaluate(model, cases[10:], quietly).metrics.test
    assert before.rmse > 1
    assert before.in_domain == 0
    corrected, report = correct(model, cases[:10], quietly)
    corrected.save(tmp_path / "corrected.zip", name="")
    after = evaluate(mlmodels.load(tmp_path / "corrected.zip"), cases[10:], quietly).metrics.test
    assert corrected.manifest.correction.slope == pytest.approx(1 / 1.1, abs=0.04)
    assert after.rmse < 0.2
    assert after.in_domain >= 0.9
    assert report.metrics.test.rmse > report.metrics.training.rmse
    assert correct(corrected, cases[:10], quietly)[0].manifest.correction == corrected.manifest.correction


@pytest.mark.parametrize(
    ("kind", "count", "code"), [("class", 10, "unsupported_target"), ("number", 4, "too_few_labels")]
)
def test_a_correction_needs_a_number_and_five_fruit(kind, count, code):
    with pytest.raises(InputError) as refusal:
        correct(trained("pls", kind)[0], orchard(kind, count, seed=1), quietly)
    assert refusal.value.code == code


def test_scoring_forgives_capitals_and_counts_an_unknown_class_as_wrong():
    cases = [replace(case, label=case.label.upper()) for case in orchard("class", 10, seed=1)]
    report = evaluate(trained("pls", "class")[0], [replace(cases[0], label="rotten"), *cases[1:]], quietly)
    assert report.metrics.test.accuracy == 0.9
    assert "unknown_classes" in [warning.code for warning in report.warnings]


def test_a_model_of_a_number_is_not_scored_on_classes():
    with pytest.raises(InputError, match="predicts a number"):
        evaluate(trained("pls", "number")[0], orchard("class", 4), quietly)
