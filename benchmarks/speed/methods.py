"""Each method's default training through the API, with its report and bundle, and then one prediction.

It learns from 32 simulated strawberries on small trays, or for `cnn_lstm` from nine simulated citrus.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import Timing, timed
from benchmarks.served_studies import (
    MASK_CLASSES,
    add_citrus,
    add_trays,
    small_tray,
    with_heat_maps,
    write_mask,
)
from benchmarks.server import running_server
from datasets.simulator.citrus import simulate_citrus
from mlmodels.registry import METHODS

_STUDIES = {"pixels": ("berries", "tissue"), "views": ("citrus", "infestation")}


def measure() -> Iterator[Timing]:
    with tempfile.TemporaryDirectory() as name, running_server() as server:
        folder = Path(name)
        for tray, scan in add_trays(server, "berries", map(small_tray, range(1, 5)), folder):
            mask = write_mask(tray, folder / "mask.png")
            server.post(f"{scan['url']}regions/", [mask], attribute="tissue", classes=MASK_CLASSES)
        add_citrus(server, "citrus", 9, folder)
        tray, citrus = small_tray(0), simulate_citrus(0)
        for method in METHODS.values():
            dataset, target = _STUDIES.get(method.takes, ("berries", "defect"))
            asked = {"name": method.name, "dataset": dataset, "target": target, "method": method.name}
            seconds, model = timed(partial(server.post, "models/", **asked))
            assert server.get(f"{model['url']}report/")["plots"]
            yield Timing(f"Train {method.name}", seconds)

            files = citrus.write(folder, "new") if dataset == "citrus" else tray.write(folder, "new")
            truths = [fruit.label for fruit in ([citrus] if dataset == "citrus" else tray.fruit)]
            predict = partial(server.post, f"models/{method.name}/predictions/", files)
            predict()  # which may wait for the model to be loaded
            seconds, prediction = timed(predict)
            answers = [result["value"] for result in with_heat_maps(server, prediction)]
            right = sum(answer == truth for answer, truth in zip(answers, truths, strict=True))
            # A mean spectrum says little about one spot.
            assert method.takes == "spectra" or right >= 0.75 * len(truths), (method.name, answers)
            yield Timing(f"  predict with heat maps ({right} of {len(truths)} right)", seconds)
