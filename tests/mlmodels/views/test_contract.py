"""What every method must do, for the one that takes photos."""

import pickle
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import mlmodels
from benchmarks.labelled_fruit import quietly
from benchmarks.labelled_photos import photo_case
from mlmodels.correction import correct
from mlmodels.evaluation import evaluate
from mlmodels.report import Report
from mlmodels.splits import SplitRule
from tests.mlmodels.portable.cards import answer_in, examples_in
from tests.mlmodels.views.grove import fitted, grove, photos, saved, trained

every_task = pytest.mark.parametrize(
    ("kind", "fusion"), [("class", "feature"), ("class", "image"), ("number", "rgb")]
)


def output_of(answer):
    return list(answer.probabilities.values()) if answer.probabilities else answer.value


@every_task
def test_it_learns_and_gives_one_answer_for_each_fruit(kind, fusion):
    _, report = trained(kind, fusion)
    test = report.metrics.test
    assert (report.metrics.validation.cases, test.cases, test.samples) == (36, 12, 12)
    assert test.accuracy >= 0.9 if kind == "class" else test.r2 > 0.6
    assert test.in_domain >= 0.9
    assert report.spectra_before is None
    assert report.maps.gallery
    assert Report.model_validate_json(report.model_dump_json()).metrics == report.metrics


@every_task
def test_a_bundle_holds_all_its_weights_and_its_card_gives_the_same_answer(
    kind, fusion, tmp_path, monkeypatch
):
    model, views = trained(kind, fusion)[0], photos("new", spot=("rgb", "120"))[:-1]
    assert model.save(tmp_path / "model.zip", name="trial", cases=grove(kind, 48)) == []
    assert "model.onnx" in zipfile.ZipFile(tmp_path / "model.zip").namelist()
    with monkeypatch.context() as alone:
        alone.delattr(pickle, "loads")
        alone.delattr("mlmodels.families.views.starting_network")
        loaded = mlmodels.load(tmp_path / "model.zip")
        [before], [after] = (one.predict_views(views).results for one in (model, loaded))
        [reported] = evaluate(loaded, [photo_case("new", before.value, views)], quietly).cases
    assert output_of(after) == pytest.approx(output_of(before), abs=1e-5)
    assert output_of(reported) == pytest.approx(output_of(before), abs=1e-4)
    np.testing.assert_allclose(after.heat, before.heat, atol=1e-4)

    boxes = {name: [None] * 3 for name in model.manifest.accepts.modalities}
    for look in before.looks:
        boxes[look.scan.modality][int(look.view) // 120] = look.scan.picture(box=look.fruit.box)
    answer = answer_in(examples_in(tmp_path / "model.zip", tmp_path)[0], tmp_path)
    # Brixel shrinks an 8-bit photo in 8 bits, and the card in floats.
    assert answer(**boxes) == pytest.approx(output_of(before), abs=0.03)


def test_a_picture_of_something_else_is_answered_but_out_of_domain():
    model, views = trained()[0], photos("new")
    assert model.predict_views(views).results[0].in_domain
    views[1] = "120", saved(np.random.default_rng(0).random((56, 48, 3)), "noise.png")
    prediction = model.predict_views(views)
    assert not prediction.results[0].in_domain
    assert [warning.code for warning in prediction.warnings] == ["out_of_domain"]


def test_slope_and_bias_carry_it_to_another_scale():
    cases = [replace(case, label=case.label + 5) for case in grove("number", 12, seed=1)]
    _, report = correct(trained("number", "rgb")[0], cases, quietly)
    assert report.metrics.test.rmse < 1.5 < 4 < report.findings["rmse_uncorrected"]


def test_the_test_fruit_have_no_say_in_the_model():
    cases = grove("class", 48)[:12]
    rule = SplitRule(
        kind="listed", test_samples=[case.sample for case in cases[8:]], validation_fraction=0.25
    )
    swapped = [
        replace(case, observations=other.observations)
        for case, other in zip(cases[8:], grove("class", 48)[21:25], strict=True)
    ]
    first, second = (
        fitted("class", cases[:8] + tested, rule, epochs=2, augment=True, fusion="xray")[0]
        for tested in (cases[8:], swapped)
    )
    assert mlmodels.bundle.weights(first.predictor, first.domain) == mlmodels.bundle.weights(
        second.predictor, second.domain
    )
    assert first.manifest.heat_scale == second.manifest.heat_scale
