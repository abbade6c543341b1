from dataclasses import replace

import numpy as np
import pytest
import spectral
from sklearn.svm import SVR

from benchmarks.mixtures import mixtures
from datasets.problems import InputError
from mlmodels.chemometrics.predictor import apply, build
from mlmodels.chemometrics.rows import Rows
from mlmodels.methods.random_forest import as_layer, grow
from mlmodels.registry import method_named
from mlmodels.registry.spectra import SPECTRAL_METHODS
from tests.mlmodels.chemometrics.helpers import accuracy, answers, fit, quiet, ripeness, rmse

ROWS, NEW = mixtures(120, 36), mixtures(200, 36, seed=1)
TASKS = [(method.name, kind) for method in SPECTRAL_METHODS for kind in method.targets]
QUICK = {"bp": {"epochs": 3}, "cnn1d": {"epochs": 3}, "random_forest": {"trees": 5}}
AWKWARD = {
    "four fruit": ROWS.spectra[:4],
    "one band": ROWS.spectra[:12, :1],
    "three bands": ROWS.spectra[:12, :3],
    "dead bands": ROWS.spectra[:12] * (np.arange(36) % 3 == 0),
    "a black fruit": ROWS.spectra[:12] * (np.arange(12) > 0)[:, None],
    "identical spectra": np.full((12, 36), 0.3),
}


@pytest.mark.parametrize(("name", "kind"), TASKS)
def test_defaults_learn_a_planted_signal_and_survive_saving(name, kind):
    shares = []
    predictor = fit(name, ripeness(ROWS) if kind == "class" else ROWS, lambda share, _: shares.append(share))
    if kind == "class":
        assert accuracy(predictor, ripeness(NEW)) > 0.6
    else:
        assert rmse(predictor, NEW) < (0.5 if name == "cnn1d" else 0.25) * NEW.targets.std()
    assert np.diff([0, *shares, 1]).min() > -1e-9
    loaded = build(predictor.config)
    loaded.load_state_dict(predictor.state_dict())
    np.testing.assert_array_equal(answers(loaded, NEW.spectra), answers(predictor, NEW.spectra))


@pytest.mark.parametrize("trouble", AWKWARD)
@pytest.mark.parametrize(("name", "kind"), TASKS)
def test_awkward_spectra_without_wavelengths_give_sane_answers(name, kind, trouble):
    spectra, count = AWKWARD[trouble], len(AWKWARD[trouble])
    targets = (np.arange(count) > 0).astype(int) if kind == "class" else ROWS.targets[:count]
    rows = Rows(spectra, targets, np.arange(count), 2 * (kind == "class"), None, 0)
    found = answers(fit(name, rows, **QUICK.get(name, {})), spectra)
    if kind == "class":
        np.testing.assert_allclose(found.sum(1), 1, rtol=1e-5)
    else:
        assert np.abs(found - targets.mean()).max() < 2 * np.ptp(targets)


def test_the_svm_with_the_studys_settings_matches_scikit_learn():
    mean, spread = ROWS.spectra.mean(0), ROWS.spectra.std(0)
    svr = SVR(C=100, gamma=0.01, epsilon=0.05).fit(
        (ROWS.spectra - mean) / spread, ROWS.targets / ROWS.targets.std()
    )
    expected = svr.predict((NEW.spectra - mean) / spread) * ROWS.targets.std()
    np.testing.assert_allclose(answers(fit("svm", ROWS, preset="paper"), NEW.spectra), expected, atol=0.02)


def test_the_forest_as_arrays_answers_as_scikit_learn_does():
    forest = grow(ROWS.spectra, ripeness(ROWS), 20, quiet)
    np.testing.assert_allclose(apply([as_layer(forest)], NEW.spectra), forest.predict(NEW.spectra))


def test_sam_picks_the_class_that_spectral_does_and_none_beyond_its_threshold():
    rows = ripeness(ROWS)
    means = np.stack([rows.spectra[rows.targets == index].mean(0) for index in range(3)])
    angles = spectral.spectral_angles(NEW.spectra[None], means)[0]
    found, near = answers(fit("sam", rows, preset="paper"), NEW.spectra), angles.min(1) < 0.12
    assert 0 < near.sum() < len(near)
    np.testing.assert_array_equal(found[near].argmax(1), angles[near].argmin(1))
    np.testing.assert_allclose(found[~near], 1 / 3, rtol=1e-5)


def test_the_studys_bp_is_a_linear_8_5_1_network_on_extrema():
    predictor = fit("bp", ROWS, preset="paper", epochs=300)
    weights = [array.shape for name, array in predictor.state_dict().items() if name.endswith("weight")]
    assert weights[:2] == [(8, 5), (5, 1)]
    assert "tanh" not in predictor.config["branches"][0]
    assert "vector normalisation" in predictor.findings["preprocessing"]


def test_bp_stops_at_its_target_loss():
    curves = fit("bp", ROWS, early_stopping=False, target_loss=0.1).findings["curves"]
    assert curves["epochs"][-1] < 100
    assert curves["training_loss"][-1] < 0.1


def test_a_network_on_shuffled_labels_stops_early_and_draws_both_curves():
    shuffled = replace(ripeness(ROWS), targets=np.random.default_rng(0).permutation(120) % 3)
    findings = fit("cnn1d", shuffled, epochs=60).findings
    assert findings["settings"]["epochs"] < 30
    assert {len(curve) for curve in findings["curves"].values()} == {60}
    assert len(findings["curves"]) == 5


@pytest.mark.parametrize("options", [{"window": 6}, {"low_nm": 900, "high_nm": 800}, {"max_bands": 1}])
def test_options_that_make_no_sense_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        method_named("pls").parse_options(options)


def test_a_config_cannot_name_anything_but_a_layer():
    with pytest.raises(InputError, match="does not know"):
        build({"branches": [["Sequential"]], "classes": False})
