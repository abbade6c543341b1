"""Training default sstn to 95% on simulated fruit, against 100 epochs of `paper` in a plain torch loop.

Brixel's time includes reading the fruit, preprocessing and the report. The baseline's inputs are ready in
memory, and its time is that of three epochs, multiplied.
"""

import tempfile
import time
from pathlib import Path

import torch

from benchmarks.harness import Timing
from benchmarks.labelled_fruit import DEFECT, quietly, simulated_cases
from benchmarks.speed.score_cam import StockTransformer
from mlmodels.cases import Case, TrainingSet
from mlmodels.device import best_device
from mlmodels.evaluation import evaluate
from mlmodels.networks.transformer import Transformer
from mlmodels.splits import SplitRule, assign_sides
from mlmodels.training import train

TRAINING_SEEDS, FRESH_SEEDS = range(4100, 4120), range(7000, 7010)
_TIMED_EPOCHS = 3


def measure() -> list[Timing]:
    with tempfile.TemporaryDirectory() as folder:
        cases, fresh = (list(simulated_cases(seeds, Path(folder))) for seeds in (TRAINING_SEEDS, FRESH_SEEDS))
        baseline = _plain_loop_seconds(cases)
        alone = _seconds_to_95(cases, {case.sample: "train" for case in cases}, fresh)
        folded = _seconds_to_95(cases, assign_sides(SplitRule(test_fraction=0), DEFECT, cases, {}), fresh)
    return [
        Timing("Train default sstn to 95%", alone, baseline, 10),
        Timing("The same, with five folds of validation as well", folded, baseline, None),
    ]


def _seconds_to_95(cases: list[Case], sides: dict[str, str], fresh: list[Case]) -> float:
    started = time.perf_counter()
    model, _ = train(TrainingSet(DEFECT, cases, sides), "sstn", {}, quietly)
    seconds = time.perf_counter() - started
    accuracy = evaluate(model, fresh, quietly).metrics.test.accuracy
    assert accuracy >= 0.95, f"only {accuracy:.1%} of fresh fruit were right"
    return seconds


def _plain_loop_seconds(cases: list[Case]) -> float:
    few = TrainingSet(DEFECT, cases[:16], {case.sample: "train" for case in cases[:16]})
    model, _ = train(few, "sstn", {"preset": "paper", "epochs": 1}, quietly)  # for its preprocessing
    options, features, classes = model.options, model.predictor.features, model.manifest.classes
    inputs = model.read(cases, model.method, options, model.manifest.accepts, quietly)
    images = torch.empty(len(cases), features.channels, options.side, options.side, device=best_device())
    for image, square in zip(images, inputs.items, strict=True):
        image.copy_(features(square).permute(2, 0, 1))
    labels = torch.from_numpy(inputs.targets(classes)).to(best_device())
    network = StockTransformer(Transformer(features.channels, len(classes), options))
    optimiser = torch.optim.Adam(
        network.to(best_device()).requires_grad_().parameters(), options.learning_rate
    )
    started = time.perf_counter()
    for _ in range(_TIMED_EPOCHS):
        for rows in torch.randperm(len(cases)).split(16):
            optimiser.zero_grad()
            loss = torch.nn.functional.cross_entropy(network(images[rows]), labels[rows])
            loss.backward()
            optimiser.step()
    assert loss.isfinite()
    return (time.perf_counter() - started) * options.PAPER["epochs"] / _TIMED_EPOCHS
