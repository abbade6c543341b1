"""Trains a network on images that wait on a shelf."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from datasets.problems import InputError
from mlmodels.cases import Progress
from mlmodels.networks.augmentation import augmented, variation_between_fruit
from mlmodels.registry.cubes import SstnOptions
from mlmodels.shelf import Shelf

BATCH = 16
_STEPS, _FEWEST_EPOCHS, _MOST_EPOCHS = 360, 8, 60
_WARM_UP = 0.1
_SMOOTHING = 0.02  # keeps probabilities short of certainty


@dataclass(frozen=True, eq=False)
class Examples:
    images: Shelf
    wanted: Tensor  # example, output: one-hot classes, or one standardised number
    neutral: Tensor  # output: the right answer for an image with no evidence in it

    def batch(self, rows: list[int]) -> tuple[Tensor, Tensor]:
        return torch.from_numpy(self.images.stack(rows)).to(self.wanted.device), self.wanted[rows]


def descend(
    network: nn.Module,
    training: Examples,
    watched: Examples | None,
    options: SstnOptions,
    random: np.random.Generator,
    progress: Progress,
) -> dict[str, list[float]]:
    """Gives the curves. `watched` is only plotted: it decides nothing, so it stays fit to validate on."""
    count = len(training.images)
    batches = math.ceil(count / BATCH)
    epochs = options.epochs or int(np.clip(_STEPS // batches, _FEWEST_EPOCHS, _MOST_EPOCHS))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    variation = variation_between_fruit(training.images, training.wanted) if options.augment else None
    curves: dict[str, list[float]] = defaultdict(list)
    for epoch in range(epochs):
        scores, order = [], random.permutation(count)
        for step, rows in enumerate(np.array_split(order, batches), epoch * batches):
            done = (step + 0.5) / (epochs * batches)
            progress(done, f"epoch {epoch + 1} of {epochs}")
            rate = min(done / _WARM_UP, (1 + math.cos(math.pi * done)) / 2)
            optimiser.param_groups[0]["lr"] = options.learning_rate * rate
            images, wanted = training.batch(rows.tolist())
            if variation is not None:
                images, wanted = augmented(images, wanted, training.neutral, variation, random)
            optimiser.zero_grad()
            with torch.enable_grad():
                scored = network(images)
                _loss(scored, wanted).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimiser.step()
            scores.append(scored.detach()[: len(rows)])
        curves["epochs"].append(epoch + 1)
        _record(curves, "training", torch.cat(scores), training.wanted[order.tolist()])
        if not math.isfinite(curves["training_loss"][-1]):
            raise InputError("training_diverged", "The network's loss ran away. Lower learning_rate.")
        if watched:
            _record(curves, "validation", _scores(network, watched), watched.wanted)
    optimiser.zero_grad()
    return dict(curves)


def _loss(scores: Tensor, wanted: Tensor) -> Tensor:
    if scores.shape[1] == 1:
        return functional.mse_loss(scores, wanted)
    return functional.cross_entropy(scores, wanted, label_smoothing=_SMOOTHING)


@torch.no_grad()
def _scores(network: nn.Module, examples: Examples) -> Tensor:
    batches = torch.arange(len(examples.images)).split(BATCH)
    return torch.cat([network(examples.batch(rows.tolist())[0]) for rows in batches])


def _record(curves: dict[str, list[float]], side: str, scores: Tensor, wanted: Tensor) -> None:
    curves[f"{side}_loss"].append(_loss(scores, wanted).item())
    if scores.shape[1] > 1:
        curves[f"{side}_accuracy"].append((scores.argmax(1) == wanted.argmax(1)).float().mean().item())
