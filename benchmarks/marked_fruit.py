"""Simulated fruit with their defects marked as regions, and under strong glare."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.labelled_fruit import cases_in, truth_of
from datasets.local_captures import find_captures
from datasets.scans import open_scan
from datasets.simulator import CLASSES, Tray, simulate_tray
from datasets.simulator.camera import SATURATION
from mlmodels.cases import Case


def with_strong_glare(tray: Tray, seed: int) -> Tray:
    """Adds two or three highlights to each fruit, each up to twice as bright as the white panel.

    With their halos they cover about a third of it, where the simulator's own spot covers 1%.
    """
    random, glare = np.random.default_rng(seed), np.zeros(tray.raw.shape[::2], np.float32)
    for fruit in tray.fruit:
        down, across = np.indices(fruit.mask.shape) / (max(fruit.mask.shape) / 2) - 1
        for _ in range(random.integers(2, 4)):
            centre, widths = random.uniform(-0.5, 0.5, 2), random.uniform(0.06, 0.14, 2)
            distance = np.hypot((down - centre[0]) / widths[0], (across - centre[1]) / widths[1])
            spot = random.uniform(0.6, 2) * np.exp(-0.5 * distance**2)
            glare[fruit.box.rows, fruit.box.columns] += spot * fruit.mask
    lamp = tray.white.mean(0, dtype=np.float32) - tray.dark.mean(0, dtype=np.float32)
    raw = np.minimum(tray.raw + glare[:, None] * lamp, SATURATION)
    return replace(tray, raw=raw.astype(np.uint16))


def marked_cases(
    seeds: range, folder: Path, *, glare: bool = False, classes: Sequence[str] = CLASSES, **size: int
) -> Iterator[Case]:
    """By the path that an upload takes. A defect and the skin around it are marked; sound fruit are not."""
    for seed in seeds:
        tray = simulate_tray(seed, classes=np.random.default_rng(seed).permutation(classes).tolist(), **size)
        tray = with_strong_glare(tray, seed) if glare else tray
        scan = open_scan(find_captures(tray.write(folder, f"tray-{seed}")[:1])[0])
        for case, fruit in cases_in(scan):
            truth, (seen,) = truth_of(fruit, tray), case.observations
            whole = np.zeros((scan.height, scan.width), bool)
            whole[truth.box.rows, truth.box.columns] = truth.defect_mask
            defect = whole[fruit.box.rows, fruit.box.columns] & fruit.mask
            regions = {truth.label: defect, "healthy": fruit.mask & ~defect} if defect.any() else {}
            seen = replace(
                seen,
                region_classes=tuple(regions),
                load_regions=regions.copy,
                load_scan=lambda both=(scan, fruit): both,
            )
            yield Case(case.key, case.sample, truth.label, (seen,))
