"""Small labelled sets, and models trained on them."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from benchmarks.labelled_fruit import quietly
from datasets.fruit import Crop
from datasets.local_captures import find_captures
from datasets.scans import open_scan
from datasets.simulator.camera import write_envi
from mlmodels.cases import Case, Observation, Target, TrainingSet
from mlmodels.registry import METHODS
from mlmodels.splits import SplitRule, assign_sides
from mlmodels.training import train

WAVELENGTHS = np.linspace(1000, 1460, 24)
TARGETS = {"class": Target("defect", "class"), "number": Target("Brix", "number", "°Bx")}
QUICK = {
    "sstn": {"side": 12, "patch": 3, "width": 16, "depth": 1, "components": 6, "epochs": 25},
    **{method: {"side": 12, "components": 6, "epochs": 25} for method in ("evidence", "cnn2d", "cbam")},
    "stacking": {"trees": 5},
    "patch_cnn": {"epochs": 4},
    "bp": {"epochs": 40},
    "cnn1d": {"epochs": 40},
    "random_forest": {"trees": 20},
}
ROUND = np.hypot(*np.meshgrid(np.linspace(-1, 1, 12), np.linspace(-1, 1, 16))) < 1.05  # 16 high, 12 wide

_PEAKS = np.exp(-(((WAVELENGTHS - np.linspace(1040, 1420, 5)[:, None]) / 45) ** 2))


def flesh(random, brix, bruised):
    """A spectrum. One peak follows sugar, one follows damage, and all differ from fruit to fruit."""
    amounts = random.normal(0, [0.5, 0.05, 0.5, 0.1, 0.5]) + np.array([0, (brix - 10) / 2, 0, bruised, 0])
    return 0.6 - 0.5 * (WAVELENGTHS - 1000) / 1000 + 0.03 * amounts @ _PEAKS


def crop_of(spectrum, random):
    values = spectrum + random.normal(0, 0.002, (*ROUND.shape, len(WAVELENGTHS)))
    return Crop(values.astype(np.float32), ROUND, ROUND, WAVELENGTHS, "reflectance")


def case_of(crop, sample, label, view=0):
    seen = Observation(crop.mean_spectrum(), crop.wavelengths_nm, crop.units, partial(replace, crop))
    return Case(f"{sample}/{view}", sample, label, (seen,))


def orchard(kind, count, seed=0):
    random, cases = np.random.default_rng(seed), []
    for number in range(count):
        brix, bruised = random.uniform(7, 13), number % 2
        label = brix if kind == "number" else ("sound", "bruised")[bruised]
        cases.append(case_of(crop_of(flesh(random, brix, bruised), random), f"F{seed}-{number:03}", label))
    return cases


def marked_all_over(case):
    marks = {"region_classes": (case.label,), "load_regions": {case.label: ROUND}.copy}
    return replace(case, observations=tuple(replace(seen, **marks) for seen in case.observations))


def fitted(method, kind, cases, rule=None, progress=quietly, **options):
    if METHODS[method].takes == "pixels":
        cases = list(map(marked_all_over, cases))
    sides = assign_sides(rule or SplitRule(folds=2), TARGETS[kind], cases, {})
    return train(TrainingSet(TARGETS[kind], cases, sides), method, QUICK.get(method, {}) | options, progress)


@cache
def trained(method, kind):
    return fitted(method, kind, orchard(kind, 80))


def tray_of(crops, folder, wavelengths_nm=WAVELENGTHS, counts=False):
    """The fruit in a row on a dark belt, as an ENVI file of reflectance or of raw counts."""
    cube = np.full((28, 6 + 18 * max(1, len(crops)), len(wavelengths_nm)), 0.03, np.float32)
    for place, crop in enumerate(crops):
        cube[6:22, 6 + 18 * place :][:, :12][crop.mask] = crop.values[crop.mask]
    header, data = write_envi(cube.transpose(0, 2, 1) * 40000, wavelengths_nm, folder, "tray")
    if not counts:
        header.write_text(header.read_text().replace("data type = 12", "data type = 4"))
        cube.transpose(0, 2, 1).tofile(data)
    return open_scan(find_captures([header])[0])


def crops_in(cases):
    return [case.observations[0].load_crop() for case in cases]
