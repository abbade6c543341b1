"""Labels drawn by lot cannot be learned. A method that beats chance on them has seen its held-out fruit."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pytest

from mlmodels.metrics import figures
from mlmodels.registry import METHODS
from mlmodels.registry.spectra import BandSelection
from mlmodels.splits import SplitRule
from tests.mlmodels.orchard import TARGETS, WAVELENGTHS, case_of, crop_of, fitted
from tests.mlmodels.views import grove

FRUIT, VIEWS = 48, 3
ON_CUBES = [method for method in METHODS.values() if "cube" in method.modalities]
RECIPES = [(method.name, kind, {}) for method in ON_CUBES for kind in method.targets] + [
    (method, kind, {"band_selection": selection, "cars_runs": 10})
    for selection in get_args(BandSelection)
    for method, kind in (("pls", "number"), ("svm", "class"))
    if selection != "none"
]


def drawn_by_lot(kind):
    """Each fruit has a spectrum all its own, so that any view of it gives the others away."""
    random = np.random.default_rng(0)
    labels = (
        random.normal(10, 2, FRUIT) if kind == "number" else random.permutation(["a", "b"] * (FRUIT // 2))
    )
    spectra = random.normal(0.5, 0.03, (FRUIT, len(WAVELENGTHS)))
    return [
        case_of(crop_of(spectrum, random), f"F{number}", label, view)
        for number, (spectrum, label) in enumerate(zip(spectra, labels.tolist(), strict=True))
        for view in range(VIEWS)
    ]


def standard_errors_from_chance(report):
    held_out = figures(report.cases, report.classes, report.cases[0].label)
    assert held_out.cases == FRUIT * VIEWS
    return (2 * held_out.accuracy - 1 if report.classes else held_out.r) * np.sqrt(FRUIT)


@pytest.mark.parametrize(("method", "kind", "options"), RECIPES, ids=str)
def test_shuffled_labels_score_within_three_standard_errors_of_chance(method, kind, options):
    options = options | ({"sound_class": "a"} if METHODS[method].needs_sound_class else {})
    _, report = fitted(method, kind, drawn_by_lot(kind), SplitRule(folds=2), **options)
    assert abs(standard_errors_from_chance(report)) < 3


def test_shuffled_labels_of_photos_score_within_three_standard_errors_of_chance():
    labels = np.random.default_rng(0).permutation(["a", "b"] * (FRUIT // 2)).tolist()
    cases = [
        replace(case, label=label) for case, label in zip(grove.grove("class", FRUIT), labels, strict=True)
    ]
    _, report = grove.fitted("class", cases)
    held_out = figures(report.cases, report.classes, "a")
    assert report.metrics.training.accuracy > held_out.accuracy
    assert abs(2 * held_out.accuracy - 1) * np.sqrt(FRUIT) < 3


@pytest.mark.parametrize("kind", TARGETS)
def test_the_same_data_split_by_view_would_be_caught(kind):
    cases = [case_of(case.observations[0].load_crop(), case.key, case.label) for case in drawn_by_lot(kind)]
    assert standard_errors_from_chance(fitted("random_forest", kind, cases)[1]) > 3
