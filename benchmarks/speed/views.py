"""cnn_lstm on simulated citrus: one answer against eager torch, and the default against fine-tuning."""

import copy
import tempfile
import time
from pathlib import Path

import numpy as np
import torch

from benchmarks.harness import Timing, side_by_side
from benchmarks.labelled_fruit import quietly
from benchmarks.labelled_photos import INFESTATION, citrus_cases
from mlmodels.cases import TrainingSet
from mlmodels.families.views import ViewsModel
from mlmodels.training import train
from mlmodels.views.sightings import lineup_of

FRUIT, TIMED_EPOCHS, EPOCHS = range(12), 3, 20


def measure() -> list[Timing]:
    with tempfile.TemporaryDirectory() as folder:
        cases = citrus_cases(FRUIT, Path(folder))
        training_set = TrainingSet(
            INFESTATION, cases, dict.fromkeys((case.sample for case in cases), "train")
        )
        train(training_set, "cnn_lstm", {"side": 32, "epochs": 1}, quietly)  # imports, and downloads
        model, report = train(training_set, "cnn_lstm", {}, quietly)
        work = f"Train cnn_lstm on {len(cases)} fruit, against fine-tuning"
        return [
            _answer(model, training_set),
            Timing(work, report.fit_seconds, _fine_tuning(training_set), 10),
        ]


def _answer(model: ViewsModel, training_set: TrainingSet) -> Timing:
    """Both sides start from the same twelve cropped pictures."""
    network = model.predictor
    squares = lineup_of(training_set.cases[1], model.manifest.accepts, network.encoder).squares(
        model.options.side
    )
    cnn, present = (
        copy.deepcopy(network.encoder.cnn(0)),
        torch.ones(1, len(squares), 2).to(network.head.centre),
    )

    @torch.inference_mode()
    def eager() -> np.ndarray:
        planes = (
            torch.from_numpy(one).permute(2, 0, 1).expand(3, -1, -1) for pair in squares for one in pair
        )
        features = torch.cat([cnn(one.to(present).contiguous()[None]) for one in planes])
        return network.answer(features.view(1, len(squares), 2, -1), present)[0].cpu().numpy()

    np.testing.assert_allclose(model.look_at(squares)[0], eager(), atol=1e-4)
    return side_by_side("cnn_lstm, one fruit, 12 images", lambda: model.look_at(squares), eager, target=2)


def _fine_tuning(training_set: TrainingSet) -> float:
    """The same network and fruit with `fine_tune`: what comes before its first epoch, and then 20 epochs."""
    started, begun = time.perf_counter(), {}

    def watch(share: float, doing: str) -> None:
        # It runs one epoch more than is timed, whose start marks the end of the third.
        if doing.endswith(f" of {TIMED_EPOCHS + 1}") and "epoch" in doing:
            begun.setdefault(doing, time.perf_counter())
            if len(begun) > TIMED_EPOCHS:
                raise TimeoutError

    try:
        train(training_set, "cnn_lstm", {"fine_tune": True, "epochs": TIMED_EPOCHS + 1}, watch)
    except TimeoutError:
        first, *_, last = begun.values()
        return first - started + (last - first) / TIMED_EPOCHS * EPOCHS
    raise AssertionError("its epochs were not reported")
