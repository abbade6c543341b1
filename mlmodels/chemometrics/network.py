"""Trains a chain of layers by backpropagation, for `bp` and `cnn1d`."""

import math
from collections.abc import Callable
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from datasets.problems import InputError
from mlmodels import checkpoints
from mlmodels.cases import Progress
from mlmodels.chemometrics.findings import Curves
from mlmodels.chemometrics.layers import Arrays, Linear
from mlmodels.chemometrics.operators import Floats
from mlmodels.chemometrics.predictor import SpectralPredictor, apply
from mlmodels.chemometrics.preprocessing import Fold, Preprocessed
from mlmodels.chemometrics.rows import Rows, part
from mlmodels.registry.spectra import NetworkOptions

# Untrained layers for this many inputs and outputs.
Design = Callable[[int, int, np.random.Generator], list[Arrays]]

STEP_BUDGET = 1500
MOST_CURVE_POINTS = 100


def fit_network(rows: Rows, options: NetworkOptions, design: Design, progress: Progress) -> SpectralPredictor:
    preprocessed = Preprocessed(rows, options, part(progress, 0, 0.1), tuning_rows=len(rows))
    epochs = options.epochs or int(np.clip(STEP_BUDGET // math.ceil(len(rows) / options.batch_size), 10, 200))
    run = _Run(rows, options, design)
    curves = None
    if options.early_stopping:
        fold = next(preprocessed.each_fold())
        _, curves = run.train(fold.training_features, fold.training, epochs, part(progress, 0.1, 0.55), fold)
        # One lucky epoch on a few held-out fruit should not decide, so the curve is smoothed first.
        smoothed = np.convolve(np.pad(curves["validation_loss"], 2, mode="edge"), np.ones(5), mode="valid")
        epochs = curves["epochs"][int(smoothed.argmin())]
    layers, last_curves = run.train(preprocessed.features, rows, epochs, part(progress, 0.55, 1))
    findings = preprocessed.findings
    findings["curves"] = curves or last_curves
    findings["settings"] = {"epochs": last_curves["epochs"][-1]}
    outputs = rows.responses.shape[1]
    last = Linear(weight=np.eye(outputs) * run.spread, bias=np.full(outputs, run.centre))
    if rows.class_count:
        return SpectralPredictor([[*preprocessed.chain, *layers]], last, findings)
    return SpectralPredictor([[*preprocessed.chain, *layers, last]], None, findings)


def dense(inputs: int, outputs: int, random: np.random.Generator, *, gain: float = 1) -> Linear:
    return Linear(
        weight=random.normal(0, gain / math.sqrt(inputs), (inputs, outputs)), bias=np.zeros(outputs)
    )


class _Run:
    def __init__(self, rows: Rows, options: NetworkOptions, design: Design) -> None:
        self.options, self.design, self.classes = options, design, rows.class_count > 0
        self.centre = 0.0 if self.classes else float(rows.responses.mean())
        self.spread = 1.0 if self.classes else float(rows.responses.std()) or 1.0

    def train(
        self, features: Floats, rows: Rows, epochs: int, progress: Progress, fold: Fold | None = None
    ) -> tuple[list[Arrays], Curves]:
        options = self.options
        random = np.random.default_rng(rows.seed)
        layers = self.design(features.shape[1], rows.responses.shape[1], random)
        network = nn.Sequential(*layers)
        weights = [array.requires_grad_() for array in network.buffers()]
        optimiser = self._optimiser(weights)
        inputs, wanted = torch.from_numpy(features), self._wanted(rows)
        points: dict[str, list[float]] = {}
        for epoch in range(1, epochs + 1):
            total = 0.0
            for batch in torch.from_numpy(random.permutation(len(rows))).split(options.batch_size):
                progress((epoch - 1) / epochs, f"Epoch {epoch} of {epochs}")
                optimiser.zero_grad()
                spectra, labels = inputs[batch], wanted[batch]
                if options.mixup:  # Zhang and others, 2018. Spectra blend much as their chemistry does.
                    shares = torch.from_numpy(random.random((len(batch), 1)))
                    spectra, labels = (one.lerp(one.roll(1, 0), shares) for one in (spectra, labels))
                with torch.enable_grad():
                    loss = self._loss(network(spectra), labels)
                loss.backward()
                nn.utils.clip_grad_norm_(weights, 1.0)
                optimiser.step()
                total += loss.item() * len(batch) / len(rows)
            if not math.isfinite(total):
                raise InputError("training_diverged", "The network's loss ran away. Lower learning_rate.")
            finished = epoch == epochs or total <= options.target_loss
            if finished or epoch % math.ceil(epochs / MOST_CURVE_POINTS) == 0:
                point = {"epochs": epoch, **self._measure("training", layers, features, rows)}
                if fold:
                    point |= self._measure("validation", layers, fold.held_out_features, fold.held_out)
                for name, value in point.items():
                    points.setdefault(name, []).append(value)
                if watching := checkpoints.current.get():
                    watching.show(points, epochs)
            if finished:
                break
        optimiser.zero_grad()
        for array in weights:
            array.requires_grad_(False)
        return layers, cast(Curves, points)

    def _optimiser(self, weights: list[Tensor]) -> torch.optim.Optimizer:
        rate, decay = self.options.learning_rate, self.options.weight_decay
        if self.options.optimiser == "momentum":
            return torch.optim.SGD(weights, rate, momentum=0.9, weight_decay=decay)
        return torch.optim.Adam(weights, rate, weight_decay=decay, fused=True)

    def _wanted(self, rows: Rows) -> Tensor:
        return torch.from_numpy((rows.responses - self.centre) / self.spread)

    def _loss(self, scores: Tensor, wanted: Tensor) -> Tensor:
        return (
            functional.cross_entropy(scores, wanted) if self.classes else functional.mse_loss(scores, wanted)
        )

    def _measure(self, side: str, layers: list[Arrays], features: Floats, rows: Rows) -> dict[str, float]:
        some = np.s_[:: math.ceil(len(rows) / 1000)]
        scores = apply(layers, features[some])
        figures = {f"{side}_loss": self._loss(torch.from_numpy(scores), self._wanted(rows)[some]).item()}
        if self.classes:
            figures[f"{side}_accuracy"] = float((scores.argmax(1) == rows.targets[some]).mean())
        return figures
