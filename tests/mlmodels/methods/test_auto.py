from dataclasses import replace

import numpy as np
import pytest

from benchmarks.mixtures import mixtures
from mlmodels.chemometrics import ensemble, gaussian_process
from mlmodels.registry.spectra import SPECTRAL_METHODS
from tests.mlmodels.chemometrics.helpers import accuracy, answers, fit, real, rmse, with_views
from tests.real_data import needs_real_data

ROWS, NEW = mixtures(80, 48), mixtures(300, 48, seed=1)


def scattered(rows):
    random = np.random.default_rng(rows.seed)
    gains, offsets = random.uniform(0.5, 1.5, (2, len(rows), 1))
    return replace(rows, spectra=rows.spectra * gains + 0.1 * offsets)


def test_auto_is_the_first_method():
    assert SPECTRAL_METHODS[0].name == "auto"


def test_it_corrects_scatter_unasked():
    predictor = fit("auto", scattered(ROWS))
    assert rmse(predictor, scattered(NEW)) < rmse(fit("pls", scattered(ROWS)), scattered(NEW))
    assert "SNV" in predictor.findings["preprocessing"]
    assert sum(member["weight"] for member in predictor.findings["members"]) == pytest.approx(1)


def test_it_loses_nothing_to_pls_where_pls_is_the_right_model():
    assert rmse(fit("auto", ROWS), NEW) < 1.05 * rmse(fit("pls", ROWS), NEW)


def test_a_slipped_decimal_point_does_not_bend_the_model():
    mistyped = replace(ROWS, targets=ROWS.targets * np.where(np.arange(80) == 5, 10, 1))
    assert rmse(fit("auto", mistyped), NEW) < 1.5 * rmse(fit("auto", ROWS), NEW)


@pytest.mark.parametrize("share", [0.05, 0.3])
def test_the_few_fruit_with_any_damage_are_not_taken_for_slips(share):
    def damaged(rows):
        area = (np.arange(len(rows)) < share * len(rows)) * (rows.targets - 5)
        return replace(
            rows, spectra=rows.spectra + 0.005 * area[:, None] * (np.arange(48) % 8 == 0), targets=area
        )

    assert rmse(fit("auto", damaged(ROWS)), damaged(NEW)) < 0.2 * damaged(NEW).targets.std()


def test_the_units_of_spectra_and_target_make_no_difference():
    rescaled = fit("auto", replace(ROWS, spectra=ROWS.spectra * 4096, targets=ROWS.targets / 1024 + 3))
    expected = answers(fit("auto", ROWS), NEW.spectra)
    np.testing.assert_allclose((answers(rescaled, NEW.spectra * 4096) - 3) * 1024, expected, atol=0.01)


def test_repeated_views_neither_help_nor_harm():
    assert rmse(fit("auto", with_views(ROWS, 4)), NEW) == pytest.approx(
        rmse(fit("auto", ROWS), NEW), rel=0.15
    )


@pytest.mark.parametrize("fruit", [5, 10])
def test_a_few_fruit_followed_over_time_are_enough(fruit):
    followed = replace(ROWS, samples=np.arange(80) % fruit)
    assert rmse(fit("auto", followed), NEW) < 1.1 * rmse(fit("pls", ROWS), NEW)


def test_fifteen_fruit_with_dead_bands_beat_guessing():
    def with_dead_bands(rows):
        return replace(rows, spectra=np.where(np.arange(48) % 9 == 0, 1.0, rows.spectra))

    assert (
        rmse(fit("auto", with_dead_bands(ROWS[np.arange(15)])), with_dead_bands(NEW))
        < 0.7 * NEW.targets.std()
    )


@pytest.mark.parametrize("sizes", [(77, 3), (8,) * 10], ids=["a rare class", "ten classes"])
def test_every_class_is_learned(sizes):
    def marked(rows, classes):
        spectra = rows.spectra + 0.04 * (np.arange(48) // 4 == classes[:, None])
        return replace(rows, spectra=spectra, targets=classes, class_count=len(sizes))

    predictor = fit("auto", marked(ROWS, np.repeat(np.arange(len(sizes)), sizes)))
    assert accuracy(predictor, marked(NEW, np.arange(300) % len(sizes))) > 0.8


def test_rows_beyond_the_search_and_the_centres_still_teach_it(monkeypatch):
    monkeypatch.setattr(ensemble, "SEARCH_ROWS", 30)
    monkeypatch.setattr(gaussian_process, "MOST_CENTRES", 30)
    predictor = fit("auto", mixtures(400, 48))
    assert rmse(predictor, NEW) < 0.8 * rmse(fit("auto", mixtures(30, 48)), NEW)
    assert max(len(array) for name, array in predictor.state_dict().items() if array.ndim) <= 48


@pytest.mark.parametrize("way", ["none", "cars"])
def test_it_is_not_sure_of_classes_that_are_pure_chance(way):
    noise = replace(ROWS, targets=np.random.default_rng(0).permutation(80) % 2, class_count=2)
    assert answers(fit("auto", with_views(noise, 2), band_selection=way), NEW.spectra).max(1).mean() < 0.65


@needs_real_data
def test_it_has_under_a_third_of_the_error_of_pls_on_tecator():
    rows = real("tecator", "fat")
    held_out = rows.folds == 0
    assert (
        rmse(fit("auto", rows[~held_out]), rows[held_out])
        < rmse(fit("pls", rows[~held_out]), rows[held_out]) / 3
    )
