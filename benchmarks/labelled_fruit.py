"""Labelled cases from scans, by the path that an upload takes: files, calibration, segmentation."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from datasets.checks import survey
from datasets.fruit import Fruit, overlap
from datasets.local_captures import find_captures
from datasets.scans import Scan, open_scan
from datasets.simulator import SimulatedFruit, Tray, simulate_tray
from mlmodels.cases import Case, Observation, Target

DEFECT = Target("defect", "class")


def scanned_tray(seed: int, folder: Path) -> tuple[Tray, Scan]:
    tray = simulate_tray(seed)
    return tray, open_scan(find_captures(tray.write(folder, f"tray-{seed}")[:1])[0])


def truth_of(fruit: Fruit, tray: Tray) -> SimulatedFruit:
    return max(tray.fruit, key=partial(overlap, fruit))


def defect_in_box(fruit: Fruit, tray: Tray) -> NDArray[np.bool_]:
    """The true defect, in the box that segmentation found."""
    truth, defect = truth_of(fruit, tray), np.zeros(tray.raw.shape[::2], bool)
    defect[truth.box.rows, truth.box.columns] = truth.defect_mask
    return defect[fruit.box.rows, fruit.box.columns]


def simulated_cases(seeds: range, folder: Path) -> Iterator[Case]:
    for seed in seeds:
        tray, scan = scanned_tray(seed, folder)
        for case, fruit in cases_in(scan):
            yield Case(case.key, case.sample, truth_of(fruit, tray).label, case.observations)


def cases_in(scan: Scan, label: str = "") -> Iterator[tuple[Case, Fruit]]:
    found = survey(scan)
    for fruit, spectrum in zip(found.fruit, found.mean_spectra, strict=True):
        code = f"{scan.name}-{fruit.position}"
        seen = Observation(spectrum, scan.wavelengths_nm, scan.units, partial(scan.crop, fruit))
        yield Case(code, code, label, (seen,)), fruit


def quietly(share: float, doing: str) -> None:
    """Progress that nobody watches."""
