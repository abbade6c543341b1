"""What every method in the registry must do."""

import json
import pickle
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import mlmodels
from benchmarks.labelled_fruit import quietly
from datasets.problems import InputError
from mlmodels.evaluation import evaluate
from mlmodels.registry import METHODS
from mlmodels.report import Report
from mlmodels.splits import SplitRule
from tests.mlmodels.orchard import ROUND, WAVELENGTHS, crops_in, fitted, orchard, trained, tray_of

# A method on photos meets the same contract in views/test_contract.py.
ON_CUBES = [method.name for method in METHODS.values() if "cube" in method.modalities]
TASKS = [(name, kind) for name in ON_CUBES for kind in METHODS[name].targets]
every_task = pytest.mark.parametrize(("method", "kind"), TASKS)
PARTS = {"README.md", "manifest.json", "model.onnx", "weights.safetensors"}
NEW = crops_in(orchard("class", 3, seed=1))


def briefly(method):
    """For a test that does not ask how well it learned."""
    return {"epochs": 3} if "epochs" in METHODS[method].options.model_fields else {}


@every_task
def test_it_learns_and_reports_on_fruit_that_it_never_saw(method, kind):
    _, report = trained(method, kind)
    validation, test = report.metrics.validation, report.metrics.test
    assert (validation.samples, test.samples) == (60, 20)
    assert len({case.key for case in report.cases}) == len(report.cases) == 80
    assert test.accuracy >= 0.8 if kind == "class" else test.r2 > 0.6
    assert len(report.importance) == len(WAVELENGTHS)
    assert Report.model_validate_json(report.model_dump_json()).metrics == report.metrics


@every_task
def test_each_answer_says_how_far_to_trust_it(method, kind):
    report = evaluate(trained(method, kind)[0], orchard(kind, 100, seed=2), quietly)
    assert report.metrics.test.in_domain >= 0.9
    for answer in report.cases:
        if kind == "class":
            assert answer.interval is None
            assert sum(answer.probabilities.values()) == pytest.approx(1, abs=1e-5)
            assert min(answer.probabilities.values()) >= 0
            assert answer.value == max(answer.probabilities, key=answer.probabilities.get)
        else:
            assert answer.probabilities is None
            assert answer.interval[0] < answer.value < answer.interval[1]
    if kind == "number":
        assert report.metrics.test.coverage >= 0.8


@every_task
def test_another_crop_is_answered_but_out_of_domain(method, kind, tmp_path):
    stranger = replace(NEW[1], values=NEW[1].values[..., ::-1])
    prediction = trained(method, kind)[0].predict(tray_of([NEW[0], stranger], tmp_path))
    assert [result.in_domain for result in prediction.results] == [True, False]
    assert "out_of_domain" in [warning.code for warning in prediction.warnings]


@every_task
def test_a_bundle_has_no_pickle_and_gives_the_same_answers_and_maps(method, kind, tmp_path, monkeypatch):
    model, scan = trained(method, kind)[0], tray_of(NEW, tmp_path)
    model.save(tmp_path / "model.zip", name="trial")
    with zipfile.ZipFile(tmp_path / "model.zip") as bundle:
        assert {name for name in bundle.namelist() if not name.endswith(".csv")} == PARTS
        assert json.loads(bundle.read("manifest.json"))["method"] == method
    with monkeypatch.context() as without_pickle:
        for name in ("load", "loads", "Unpickler"):
            without_pickle.delattr(pickle, name)
        loaded = mlmodels.load(tmp_path / "model.zip")
    before, after = model.predict(scan).results, loaded.predict(tmp_path / "tray.hdr").results
    assert len(after) == 3
    for ours, theirs in zip(before, after, strict=True):
        assert (ours.value, ours.probabilities, ours.interval) == (
            theirs.value,
            theirs.probabilities,
            theirs.interval,
        )
        np.testing.assert_array_equal(ours.heat, theirs.heat)
        np.testing.assert_array_equal(np.isfinite(theirs.heat), ROUND)


@every_task
def test_a_scan_gets_the_answers_that_were_reported_for_its_fruit(method, kind, tmp_path):
    model, cases = trained(method, kind)[0], orchard(kind, 3, seed=1)
    scan, reported = tray_of(crops_in(cases), tmp_path), evaluate(model, cases, quietly).cases
    for explain in (None, "none"):
        for result, case in zip(model.predict(scan, explain=explain).results, reported, strict=True):
            assert (result.heat is None) == (explain == "none")
            assert (result.probabilities or result.value) == pytest.approx(
                case.probabilities or case.value, abs=1e-3
            )


@pytest.mark.parametrize("method", ON_CUBES)
@pytest.mark.parametrize(
    ("scan", "explain", "code"),
    [
        ({"wavelengths_nm": WAVELENGTHS - 500}, None, "wrong_bands"),
        ({"counts": True}, None, "wrong_units"),
        ({}, "lime", "unsupported_explanation"),
    ],
)
def test_what_it_does_not_accept_is_refused(method, scan, explain, code, tmp_path):
    with pytest.raises(InputError) as refusal:
        trained(method, "class")[0].predict(tray_of(NEW, tmp_path, **scan), explain=explain)
    assert refusal.value.code == code


@pytest.mark.parametrize(("method", "kind"), [task for task in TASKS if METHODS[task[0]].takes != "pixels"])
def test_five_fruit_are_refused_and_six_are_enough(method, kind):
    with pytest.raises(InputError, match="5 fruit have a label") as refusal:
        fitted(method, kind, orchard(kind, 5))
    assert refusal.value.code == "too_few_labels"
    _, report = fitted(method, kind, orchard(kind, 6), SplitRule(test_fraction=0, folds=3), **briefly(method))
    assert report.metrics.validation.samples == 6


@pytest.mark.parametrize("method", ON_CUBES)
def test_the_test_fruit_have_no_say_in_the_model(method, tmp_path):
    kind, cases = METHODS[method].targets[0], orchard(METHODS[method].targets[0], 16)
    rule = SplitRule(
        kind="listed", test_samples=[case.sample for case in cases[12:]], validation_fraction=0.2
    )
    others = [
        replace(other, sample=case.sample, key=case.key, label=case.label)
        for case, other in zip(cases[12:], orchard(kind, 5, seed=3)[1:], strict=True)
    ]
    for name, tested in (("first", cases[12:]), ("second", others)):
        model, _ = fitted(method, kind, cases[:12] + tested, rule, **briefly(method))
        model.amended(metrics={}).save(tmp_path / name, name="")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


@pytest.mark.parametrize("method", ON_CUBES)
def test_progress_rises_and_can_cancel(method):
    shares = []

    def cancel_half_way(share, doing):
        shares.append(share)
        if share > 0.5:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        fitted(method, "class", orchard("class", 12), progress=cancel_half_way, **briefly(method))
    assert np.diff([0, *shares, 1]).min() > -1e-9


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_options_are_checked_and_described(method):
    assert all(field.description for field in method.options.model_fields.values())
    assert method.parse_options({"preset": "paper", "seed": 3}).seed == 3
    with pytest.raises(InputError, match="epoks"):
        method.parse_options({"epoks": 3})
