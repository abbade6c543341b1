"""Photos on disk as labelled cases, with no server."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from datasets.fruit import Fruit
from datasets.local_captures import find_captures
from datasets.scans import Scan, open_scan
from datasets.segmentation import find_fruit
from datasets.simulator.citrus import Citrus, simulate_citrus
from mlmodels.cases import Case, Observation, Target

INFESTATION = Target("infestation", "class")


def photo_case(sample: str, label: str | float, views: Iterable[tuple[str, Path]]) -> Case:
    observations = []
    for view, path in views:
        scan = _scan(path)
        [fruit] = find_fruit(scan)
        load = partial(_loaded, path, fruit)
        observations.append(
            Observation(
                scan.mean_spectrum(fruit),
                None,
                scan.units,
                load_crop=lambda load=load: Scan.crop(*load()),
                load_scan=load,
                modality=scan.modality,
                view=view,
            )
        )
    return Case(sample, sample, label, tuple(observations))


def written(citrus: Citrus, folder: Path, sample: str) -> list[tuple[str, Path]]:
    """Each picture's view and file."""
    paths = citrus.write(folder, sample)
    return [(f"{view.angle:03}", path) for view, path in zip(citrus.views, paths, strict=True)]


def citrus_cases(seeds: Iterable[int], folder: Path, **simulator: object) -> list[Case]:
    cases = []
    for seed in seeds:
        citrus, sample = simulate_citrus(seed, **simulator), f"C{seed:04}"
        cases.append(photo_case(sample, citrus.label, written(citrus, folder, sample)))
    return cases


def _scan(path: Path) -> Scan:
    return open_scan(find_captures([path])[0])


def _loaded(path: Path, fruit: Fruit) -> tuple[Scan, Fruit]:
    return _scan(path), fruit
