"""The simulator must stay hard, or accuracies measured on it mean nothing."""

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score

from datasets.simulator import CLASSES, simulate_tray

SMALL = {"height": 160, "width": 80, "bands": 48}


@pytest.fixture(scope="module")
def trays():
    return [simulate_tray(seed, **SMALL) for seed in range(45)]


def test_lda_on_mean_spectra_scores_between_60_and_80_percent(trays):
    spectra = np.array([tray.crop(fruit).mean_spectrum() for tray in trays for fruit in tray.fruit], float)
    labels = [fruit.label for tray in trays for fruit in tray.fruit]
    assert 0.6 <= cross_val_score(LinearDiscriminantAnalysis(), spectra, labels).mean() <= 0.8


def test_local_defects_cover_2_to_12_percent_of_a_fruit(trays):
    local = [fruit for tray in trays for fruit in tray.fruit if fruit.label in ("bruised", "infected")]
    shares = [fruit.defect_mask.sum() / fruit.mask.sum() for fruit in local]
    assert 0.02 <= min(shares) < 0.04
    assert 0.1 < max(shares) <= 0.12


def test_size_and_shape_do_not_depend_on_the_class():
    first, *others = (simulate_tray(3, classes=[label], **SMALL).fruit for label in CLASSES)
    for fruit in others:
        assert [one.box for one in fruit] == [one.box for one in first]
        assert all(np.array_equal(a.mask, b.mask) for a, b in zip(fruit, first, strict=True))


def test_position_says_nothing_of_the_class(trays):
    cups = np.eye(8)[[fruit.position - 1 for tray in trays for fruit in tray.fruit]]
    labels = [fruit.label for tray in trays for fruit in tray.fruit]
    assert cross_val_score(LinearDiscriminantAnalysis(), cups, labels).mean() < 0.33
