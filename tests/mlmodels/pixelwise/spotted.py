"""Small fruit with a bruise in one spot, marked as a region."""

from dataclasses import replace
from functools import cache

import numpy as np

from benchmarks.labelled_fruit import quietly
from datasets.fruit import Crop
from mlmodels.cases import TrainingSet
from mlmodels.splits import SplitRule, assign_sides
from mlmodels.training import train
from tests.mlmodels.orchard import TARGETS, WAVELENGTHS, case_of, flesh

DOWN, ACROSS = np.indices((30, 22))
OVAL = np.hypot((DOWN - 14.5) / 15, (ACROSS - 10.5) / 11) < 1
QUICK = {"stacking": {"trees": 8}, "patch_cnn": {"epochs": 25}, "random_forest": {"trees": 8}}


def spot(down, across, radius):
    return np.hypot(DOWN - down, ACROSS - across) < radius


def crop_with(damage, seed=0):
    """`damage` is a mask, or how bruised each pixel is."""
    random = np.random.default_rng(seed)
    sound, bruised = (flesh(np.random.default_rng(seed), 10, amount) for amount in (0, 2))
    values = sound + damage[..., None] * (bruised - sound) + random.normal(0, 0.002, (30, 22, len(sound)))
    return Crop(values.astype(np.float32), OVAL, OVAL, WAVELENGTHS, "reflectance")


def marked(crop, sample, label, regions, **attributes):
    case = case_of(crop, sample, label)
    seen = replace(case.observations[0], region_classes=tuple(regions), load_regions=regions.copy)
    return replace(case, observations=(seen,), attributes=attributes)


def fruit(number, *, bruised=True, names=("bruised", "sound")):
    """Only part of the skin around the bruise is marked, and nothing on a sound fruit."""
    bruise = spot(9 + number % 11, 8 + number % 6, 4) & bruised
    regions = dict(zip(names, (bruise, ~bruise & (ACROSS > 8)), strict=True)) if bruised else {}
    when = ("3h", "24h")[number // 2 % 2]
    return marked(crop_with(bruise, number), f"F{number:02}", names[not bruised], regions, timepoint=when)


def learn(method, cases, rule=None, **options):
    sides = assign_sides(rule or SplitRule(folds=2, test_fraction=0.34), TARGETS["class"], cases, {})
    return train(
        TrainingSet(TARGETS["class"], cases, sides), method, QUICK.get(method, {}) | options, quietly
    )


@cache
def learned(method):
    return learn(method, [fruit(number, bruised=bool(number % 2)) for number in range(24)])
