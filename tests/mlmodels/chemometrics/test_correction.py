from dataclasses import replace

import numpy as np
import pytest
from chemotools.scale import NormScaler
from chemotools.scatter import MultiplicativeScatterCorrection, StandardNormalVariate
from scipy.signal import savgol_filter
from sklearn.decomposition import PCA

from benchmarks.mixtures import mixtures
from datasets.problems import InputError
from mlmodels.chemometrics.operators import savitzky_golay_matrix
from mlmodels.chemometrics.predictor import apply
from mlmodels.chemometrics.preprocessing import Preprocessed
from mlmodels.registry.spectra import PlsOptions
from tests.mlmodels.chemometrics.helpers import quiet

ROWS, NEW = mixtures(30, 41), mixtures(7, 41, seed=1).spectra


def corrected(rows=ROWS, spectra=NEW, **options):
    return apply(Preprocessed(rows, PlsOptions(**options), quiet, centre=False).chain, spectra)


@pytest.mark.parametrize(
    ("scatter", "reference"),
    [("snv", StandardNormalVariate()), ("msc", MultiplicativeScatterCorrection()), ("vector", NormScaler())],
)
def test_scatter_correction_of_new_spectra_matches_chemotools(scatter, reference):
    np.testing.assert_allclose(corrected(scatter=scatter), reference.fit(ROWS.spectra).transform(NEW))


@pytest.mark.parametrize(
    ("derivative", "name"), [(0, "smooth"), (1, "first_derivative"), (2, "second_derivative")]
)
@pytest.mark.parametrize(("window", "order"), [(5, 2), (11, 3)])
def test_the_filter_matches_scipy_to_the_very_ends(derivative, name, window, order):
    expected = savgol_filter(NEW, window, order, deriv=derivative)
    found = corrected(filter=name, window=window, polynomial_order=order)
    np.testing.assert_allclose(found, expected, atol=1e-10)


def test_a_gap_in_the_wavelengths_leaves_no_false_peak():
    wavelengths = np.r_[1000:1100:5, 1300:1400:5].astype(float)
    slope = (0.01 * wavelengths) @ savitzky_golay_matrix(40, 7, 2, 1, wavelengths)
    np.testing.assert_allclose(slope, 0.05)


def test_scatter_can_be_corrected_after_the_filter():
    expected = NormScaler().fit_transform(savgol_filter(NEW, 7, 2, deriv=1))
    found = corrected(filter="first_derivative", window=7, scatter="vector", scatter_first=False)
    np.testing.assert_allclose(found, expected, atol=1e-9)


def test_absorbance_is_the_log_of_the_inverse_and_survives_a_black_band():
    np.testing.assert_allclose(corrected(absorbance=True), np.log10(1 / NEW))
    assert np.isfinite(corrected(spectra=NEW * (np.arange(41) > 0), absorbance=True)).all()


def test_absorbance_of_spectra_that_are_not_reflectance_is_refused():
    with pytest.raises(InputError, match="not reflectance"):
        corrected(replace(ROWS, spectra=ROWS.spectra - 1), absorbance=True)


def test_pca_matches_scikit_learn_but_for_sign_and_one_scale():
    options = PlsOptions(projection="pca", projection_components=4, standardise=False)
    pca = PCA(4).fit(ROWS.spectra)
    expected = pca.transform(NEW) / pca.transform(ROWS.spectra)[:, 0].std()
    np.testing.assert_allclose(np.abs(apply(Preprocessed(ROWS, options, quiet).chain, NEW)), np.abs(expected))


def test_a_fold_is_preprocessed_without_a_look_at_its_held_out_fruit():
    options = PlsOptions(scatter="msc", band_selection="cars", projection="pls")
    changed = replace(ROWS, spectra=np.where(ROWS.folds[:, None] == 0, ROWS.spectra**2, ROWS.spectra))
    first, second = (Preprocessed(rows, options, quiet).folds[0] for rows in (ROWS, changed))
    np.testing.assert_array_equal(first.training_features, second.training_features)
