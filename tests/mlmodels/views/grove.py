"""Tiny labelled photos, and models trained on them with no download."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.labelled_fruit import quietly
from benchmarks.labelled_photos import photo_case
from mlmodels.cases import TrainingSet
from mlmodels.splits import SplitRule, assign_sides
from mlmodels.training import train
from tests.mlmodels.orchard import TARGETS

QUICK = {"backbone": "squeezenet", "weights": "random", "side": 32, "augment": False, "epochs": 15}
VIEWS = ("0", "120", "240")
SPOT = np.s_[14:22, 26:34]  # up and to the right

_FOLDER = tempfile.TemporaryDirectory(prefix="brixel-")
_ROUND = np.hypot(*np.meshgrid(np.linspace(-1.2, 1.2, 48), np.linspace(-1.2, 1.2, 56))) < 1  # 56 high


def picture(modality, random, *, spot=False, brix=10):
    """From 0 to 1. A sweeter fruit is greener."""
    colour = [0.85, 0.2 + brix / 25, 0.1] if modality == "rgb" else [0.7]
    values = np.where(_ROUND[..., None], colour, 0.05) * random.uniform(0.95, 1.05)
    if spot:
        values[SPOT] *= 0.2
    return (values + random.normal(0, 0.01, (*_ROUND.shape, 1))).clip(0, 1)


def saved(values, name):
    path = Path(_FOLDER.name) / name
    pixels = (
        (values * 255).astype(np.uint8) if values.shape[2] == 3 else (values[..., 0] * 65535).astype("u2")
    )
    Image.fromarray(pixels).save(path)
    return path


def photos(sample, *, spot=None, brix=10, views=VIEWS):
    """Each view's name and file: the photos, then the X-rays. `spot` is a modality and a view."""
    random = np.random.default_rng(list(sample.encode()))
    return [
        (
            view,
            saved(picture(kind, random, spot=spot == (kind, view), brix=brix), f"{sample}_{kind}_{view}.png"),
        )
        for kind in ("rgb", "xray")
        for view in views
    ]


@cache
def grove(kind, count, seed=0):
    """Every other fruit is bruised, which shows in just one of its six pictures."""
    random, cases = np.random.default_rng(seed), []
    for number in range(count):
        sample, brix = f"G{kind}{seed}-{number:03}", random.uniform(7, 13)
        spot = (("rgb", "xray")[number // 2 % 2], VIEWS[number // 2 % 3]) if number % 2 else None
        label = brix if kind == "number" else ("sound", "bruised")[number % 2]
        cases.append(photo_case(sample, label, photos(sample, spot=spot, brix=brix)))
    return cases


def fitted(kind, cases, rule=None, progress=quietly, **options):
    sides = assign_sides(rule or SplitRule(folds=2), TARGETS[kind], cases, {})
    return train(TrainingSet(TARGETS[kind], cases, sides), "cnn_lstm", QUICK | options, progress)


@cache
def trained(kind="class", fusion="feature"):
    return fitted(kind, grove(kind, 48), fusion=fusion)
