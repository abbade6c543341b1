import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern

from benchmarks.mixtures import mixtures
from mlmodels.chemometrics import gaussian_process
from mlmodels.chemometrics.correction import Correction
from mlmodels.chemometrics.gaussian_process import COVARIANCES, NOISES, Covariance, Process, evidence
from mlmodels.chemometrics.predictor import apply
from mlmodels.chemometrics.versions import Components, Version, corrected_versions
from tests.mlmodels.chemometrics.helpers import with_views

RAW, NOISE = Version(Correction(np.arange(20)), standardise=True), 12
ONE_NOISE = np.eye(len(NOISES))[NOISE]


def test_the_evidence_matches_scikit_learn_at_the_best_signal_variance():
    random = np.random.default_rng(0)
    points, responses = random.normal(size=(25, 3)), random.normal(size=(25, 1))
    kernel = 2 * Matern(length_scale=2, nu=0.5) + ConstantKernel(gaussian_process.MEAN_VARIANCE)

    def log_likelihood(noise):
        signal = (responses.T @ np.linalg.solve(kernel(points) + noise * np.eye(25), responses)).item() / 25
        process = GaussianProcessRegressor(signal * kernel, alpha=signal * noise, optimizer=None)
        return process.fit(points, responses).log_marginal_likelihood_value_

    losses, _ = evidence(Covariance("laplacian", 0.5, power=1), [(points, responses)])
    assert np.ptp(losses + [log_likelihood(noise) for noise in NOISES]) < 1e-4


@pytest.mark.parametrize("covariance", COVARIANCES)
def test_answers_match_the_textbook_with_every_fruit_and_with_one_left_out(covariance):
    rows = with_views(mixtures(12, 20), 3)[np.arange(36) % 5 > 0]
    components = Components(RAW, rows)
    points = components.scores @ covariance.stretch(components.variances)
    kernel, responses = covariance.between(points, points), rows.responses - 11

    def textbook(known):
        noisy = (kernel + np.diag(NOISES[NOISE] / rows.weights))[known][:, known]
        return kernel[:, known] @ np.linalg.solve(noisy, responses[known])

    process = Process(covariance, components, rows, responses)
    found = apply(process.layers(ONE_NOISE, np.ones(1)), rows.spectra)
    np.testing.assert_allclose(found, textbook(rows.fruit >= 0) + 1, atol=1e-4)
    for fruit in range(12):
        own = rows.fruit == fruit
        np.testing.assert_allclose(process.held_out[NOISE, own], textbook(~own)[own], atol=1e-4)


def test_fused_layers_give_the_scores_of_every_version():
    rows = mixtures(15, 64)
    for version in corrected_versions(Correction(np.arange(3, 60)), rows.wavelengths_nm):
        components = Components(version, rows)
        layers = components.layers(np.eye(len(components.variances)))
        np.testing.assert_allclose(apply(layers, rows.spectra), components.scores, atol=1e-9)
