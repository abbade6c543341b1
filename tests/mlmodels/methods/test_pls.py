from dataclasses import replace

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from benchmarks.mixtures import mixtures
from mlmodels.chemometrics.least_squares import fit_pls
from tests.mlmodels.chemometrics.helpers import answers, fit, real, ripeness, with_views
from tests.real_data import needs_real_data

ROWS, NEW = mixtures(53, 70), mixtures(9, 70, seed=1).spectra


@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize("components", [1, 7, 20])
def test_answers_match_scikit_learn(components, standardise):
    expected = PLSRegression(components, scale=standardise).fit(ROWS.spectra, ROWS.targets).predict(NEW)
    predictor = fit("pls", ROWS, components=components, standardise=standardise)
    np.testing.assert_allclose(answers(predictor, NEW), expected, rtol=1e-5)


@needs_real_data
@pytest.mark.parametrize(("name", "target"), [("corn-m5", "moisture"), ("tecator", "fat")])
def test_answers_match_scikit_learn_on_real_collinear_spectra(name, target):
    rows = real(name, target)
    training, new = rows[np.arange(len(rows)) % 4 > 0], rows.spectra[::4]
    expected = (
        PLSRegression(20).fit(training.spectra.astype(float), training.targets).predict(new.astype(float))
    )
    np.testing.assert_allclose(answers(fit("pls", training, components=20), new), expected, rtol=1e-5)


def test_components_are_chosen_by_the_error_that_scikit_learn_finds_on_folds_of_whole_fruit():
    rows = with_views(ROWS, 2)
    folds, expected = PredefinedSplit(rows.folds), []
    for count in range(1, 13):
        predicted = cross_val_predict(PLSRegression(count), rows.spectra, rows.targets, cv=folds)
        expected.append(np.sqrt(np.mean((predicted - rows.targets) ** 2)))
    findings = fit("pls", rows, max_components=12).findings
    np.testing.assert_allclose(findings["rmsecv_by_components"], expected, rtol=1e-4)
    assert findings["settings"]["components"] == np.argmin(expected) + 1


def test_pls_on_classes_matches_scikit_learn():
    classes = ripeness(ROWS).responses
    expected = PLSRegression(4, scale=False, tol=1e-20, max_iter=5000).fit(ROWS.spectra, classes).predict(NEW)
    np.testing.assert_allclose(fit_pls(ROWS.spectra, classes, 4).predictions(NEW)[-1], expected, atol=1e-6)


def test_more_components_than_the_spectra_hold_do_no_harm():
    doubled = replace(ROWS, spectra=ROWS.spectra[:, [20, 22, 20, 22]], wavelengths_nm=None)
    few, many = (answers(fit("pls", doubled, components=count), doubled.spectra) for count in (2, 4))
    np.testing.assert_allclose(many, few, rtol=1e-5)
