from dataclasses import replace

import numpy as np
import pytest

from benchmarks.mixtures import mixtures
from benchmarks.speed.band_selection import plain_cars, plain_spa
from mlmodels.chemometrics.cars import cars
from mlmodels.chemometrics.extrema import extrema
from mlmodels.chemometrics.spa import spa
from tests.mlmodels.chemometrics.helpers import answers, fit, quiet, real, ripeness
from tests.real_data import needs_real_data

ROWS = mixtures(60, 40)


def test_cars_matches_the_plain_algorithm_over_scikit_learn():
    bands, trace = cars(ROWS, runs=8, max_bands=None, progress=quiet)
    np.testing.assert_array_equal(bands, plain_cars(ROWS, 8))
    assert trace["band_counts"][trace["chosen"]] == len(bands)
    assert trace["band_counts"][-1] == 2


def test_spa_matches_the_plain_algorithm_over_numpy():
    bands, trace = spa(ROWS, max_bands=12, progress=quiet)
    np.testing.assert_array_equal(bands, plain_spa(ROWS, 12))
    assert trace["band_counts"] == list(range(5, 13))
    assert trace["band_counts"][trace["chosen"]] == len(bands)


@needs_real_data
@pytest.mark.parametrize("seed", range(3))
def test_cars_finds_corns_two_moisture_bands(seed):
    corn = replace(real("corn-m5", "moisture"), seed=seed)
    chosen = fit("pls", corn, band_selection="cars").findings["selected_nm"]
    assert {1908, 2108} <= set(chosen)
    assert len(chosen) < 10


def test_extrema_are_the_peaks_and_troughs_of_a_noisy_curve():
    curve = np.sin(np.arange(200) * np.pi / 50) + np.random.default_rng(0).normal(0, 0.003, 200)
    np.testing.assert_allclose(extrema(curve, 4), [25, 75, 125, 175], atol=1)


def test_a_curve_with_no_turning_point_still_gives_distinct_bands():
    assert len(set(extrema(np.linspace(0, 1, 50) ** 2, None))) == 8


def test_the_union_is_the_bands_of_both_searches():
    cars_bands, spa_bands, union = (
        set(fit("pls", ROWS, band_selection=way).findings["selected_bands"])
        for way in ("cars", "spa", "union")
    )
    assert union == cars_bands | spa_bands


@pytest.mark.parametrize("method", ["auto", "pls"])
@pytest.mark.parametrize("way", ["none", "cars", "spa", "union", "extrema"])
@pytest.mark.parametrize(("cap", "rows"), [(2, ROWS), (5, ripeness(ROWS))])
def test_a_capped_model_reads_no_other_bands(method, way, cap, rows):
    predictor = fit(method, rows, band_selection=way, max_bands=cap)
    bands = predictor.findings["selected_bands"]
    assert 2 <= len(bands) <= cap
    assert predictor.findings["selected_nm"] == rows.wavelengths_nm[bands].tolist()
    assert predictor.findings["reads_only_selected_bands"]
    few = np.where(np.isin(np.arange(40), bands), rows.spectra, 0)
    np.testing.assert_array_equal(answers(predictor, few), answers(predictor, rows.spectra))
