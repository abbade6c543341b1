"""Fruit a second for each method's default model, from raw counts in memory, with no server.

The simulated tray's eight fruit are found, calibrated and answered. A model on photos gets one simulated
citrus's twelve pictures. There is no baseline, but a sorting lane carries about ten fruit a second.
"""

import statistics
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import mlmodels
from benchmarks.harness import Timing
from benchmarks.labelled_fruit import DEFECT, quietly
from benchmarks.labelled_photos import citrus_cases
from benchmarks.marked_fruit import marked_cases
from datasets.simulator import simulate_tray
from datasets.simulator.citrus import simulate_citrus
from mlmodels.cases import TrainingSet
from mlmodels.prediction import Prediction
from mlmodels.registry import METHODS
from mlmodels.training import train

_ROUNDS = 5


def fruit_a_second(predict: Callable[[], Prediction], fruit: int) -> float:
    assert len(predict().results) == fruit
    return fruit / statistics.median(timeit.repeat(predict, number=1, repeat=_ROUNDS))


def measure() -> list[Timing]:
    tray, pictures = simulate_tray(0), [(str(view.angle), view.image) for view in simulate_citrus(0).views]
    raw, white, dark = (counts.transpose(0, 2, 1) for counts in (tray.raw, tray.white, tray.dark))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cubes, photos = list(marked_cases(range(1, 4), folder)), citrus_cases(range(1, 10), folder)
        for method in METHODS.values():
            cases = photos if method.takes == "views" else cubes
            fields = method.options.model_fields
            # Neither changes what an answer costs.
            options = {
                key: value for key, value in (("epochs", 2), ("learn_from", "labels")) if key in fields
            }
            sides = dict.fromkeys((case.sample for case in cases), "train")
            trained, _ = train(TrainingSet(DEFECT, cases, sides), method.name, options, quietly)
            trained.save(folder / "bundle.zip", name=method.name)
            model = mlmodels.load(folder / "bundle.zip")
            if method.takes == "views":
                predict, fruit = partial(model.predict_views, pictures), 1
            else:
                references = {"white": white, "dark": dark, "wavelengths_nm": tray.wavelengths_nm}
                predict, fruit = partial(model.predict, raw, **references), len(tray.fruit)
            plain, mapped = (fruit_a_second(partial(predict, explain=kind), fruit) for kind in ("none", None))
            print(
                f"{method.name:<14} {plain:6.1f} fruit a second, and {mapped:6.1f} with heat maps", flush=True
            )
    return []
