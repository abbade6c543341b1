"""The one loop that trains every network: with curves, an early stop and checkpoints."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from datasets.problems import InputError
from mlmodels.cases import Progress
from mlmodels.checkpoints import Curves
from mlmodels.device import repeatable
from mlmodels.networks.resuming import FitState

Rows = NDArray[np.intp]

_WARM_UP, _SETTLING = 0.1, 0.3  # the first and last shares of the schedule
_FINDING = 0.3  # of the schedule, for `Plan.sound_first`
_ONE_FRUIT_IN = 8
_FEWEST_TO_STOP_ON = 16  # the loss of fewer is mostly chance, and a small set needs all its fruit
_PATIENCE, _LEAST_PATIENCE, _MOST_PATIENCE = 0.2, 3, 25  # a share of the schedule, within so many epochs
_LEAST_GAIN = 0.005
_LEARNED, _OVERFITTED = 0.15, 0.3  # the training loss, as a share of its first and of the other fruit's


@dataclass(frozen=True, eq=False)
class Examples:
    wanted: Tensor  # example, output: one-hot classes, or one standardised number
    samples: Rows  # each example's fruit
    # Reads some examples, runs the network, and gives its scores and what they should be. It gets a generator
    # only in training, to augment with, and may then add made-up examples after those that were asked for.
    score: Callable[[list[int], np.random.Generator | None], tuple[Tensor, Tensor]]


@dataclass(frozen=True, kw_only=True)
class Plan:
    epochs: int  # at most
    seed: int
    batch: int = 16
    early_stop: bool = True
    plain: bool = False  # as in the studies: a constant rate, with no clipping and no smoothing of labels
    sound_first: int | None = None  # at first, each other class need only be told from this one


def descend(
    network: nn.Module,
    optimiser: torch.optim.Optimizer,
    training: Examples,
    watched: Examples | None,
    plan: Plan,
    progress: Progress,
) -> Curves:
    """Trains in place, and gives the curves. `watched` is only plotted, so it stays fit to validate on.

    To stop early, some of the training fruit are set aside. Once their loss stalls, the best weights come
    back and the schedule skips to its last part, where the rate is low and those fruit are learned too.
    """
    rates = [group["lr"] for group in optimiser.param_groups]
    state = FitState(network, optimiser, training.wanted, f"{plan} {rates}", plan.epochs)
    place, everything = state.place, np.arange(len(training.wanted))
    settling_from = plan.epochs - math.ceil(_SETTLING * plan.epochs)
    aside = set_aside(training, plan.seed) if plan.early_stop else everything[:0]
    while place.epoch < plan.epochs:
        random = np.random.default_rng([plan.seed, place.epoch])
        searching = len(aside) > 0 and place.epoch < settling_from
        order = random.permutation(np.setdiff1d(everything, aside) if searching else everything)
        number = len(place.curves.get("epochs", ())) + 1
        batches, scores = np.array_split(order, math.ceil(len(order) / plan.batch)), []
        network.train()
        with repeatable(int(random.integers(2**62)), training.wanted.device), torch.enable_grad():
            for step, rows in enumerate(batches):
                done = (place.epoch + (step + 0.5) / len(batches)) / plan.epochs
                progress(done, f"epoch {number} of {number - 1 + plan.epochs - place.epoch}")
                share = 1 if plan.plain else min(done / _WARM_UP, (1 + math.cos(math.pi * done)) / 2)
                for group, rate in zip(optimiser.param_groups, rates, strict=True):
                    group["lr"] = rate * share
                scored, wanted = training.score(rows.tolist(), random)
                _loss(
                    _without_rivals(scored, wanted, plan) if done < _FINDING else scored, wanted, plan
                ).backward()
                if not plan.plain:
                    nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
                optimiser.step()
                optimiser.zero_grad()
                scores.append(scored.detach()[: len(rows)])
        network.eval()
        place.curves.setdefault("epochs", []).append(number)
        _record(place.curves, "training", torch.cat(scores), training.wanted[order.tolist()], plan)
        if watched:
            _record(place.curves, "validation", *_scores(watched, np.arange(len(watched.wanted)), plan), plan)
        if searching:
            _record(place.curves, "stopping", *_scores(training, aside, plan), plan)
            if _has_stalled(state, network, plan):
                network.load_state_dict(state.best)
                place.epoch = settling_from - 1
        state.end_epoch()
    network.eval()
    return {name: values for name, values in place.curves.items() if not name.startswith("stopping")}


def set_aside(examples: Examples, seed: int) -> Rows:
    """All examples of every eighth fruit, spread evenly over the labels. None where the fruit are too few."""
    fruit = np.unique(examples.samples, return_inverse=True)[1]
    wanted = examples.wanted.cpu().numpy()
    labels = wanted.argmax(1) if wanted.shape[1] > 1 else wanted[:, 0]
    means = np.bincount(fruit, labels) / np.bincount(fruit)
    in_order = np.lexsort((np.random.default_rng(seed).random(len(means)), means))
    chosen = in_order[_ONE_FRUIT_IN // 2 :: _ONE_FRUIT_IN]
    return np.flatnonzero(np.isin(fruit, chosen) & (len(chosen) >= _FEWEST_TO_STOP_ON))


def _has_stalled(state: FitState, network: nn.Module, plan: Plan) -> bool:
    place, losses = state.place, state.place.curves["stopping_loss"]
    if place.least_loss is None or losses[-1] < place.least_loss - _LEAST_GAIN:
        place.least_loss, place.stalled = losses[-1], 0
    else:
        place.stalled += 1
    if losses[-1] == min(losses):
        state.best = {name: array.clone() for name, array in network.state_dict().items()}
    patience = np.clip(_PATIENCE * plan.epochs, _LEAST_PATIENCE, _MOST_PATIENCE)
    # A faint defect is often found only after a long level stretch, on which training fruit fare no better.
    training = place.curves["training_loss"]
    still_looking = training[-1] > max(_LEARNED * training[0], _OVERFITTED * losses[-1])
    return bool(place.stalled >= patience * (3 if still_looking else 1))


def _without_rivals(scores: Tensor, wanted: Tensor, plan: Plan) -> Tensor:
    """Frost looks like one large bruise, and would teach the score of a bruise to shun bruised pixels."""
    if plan.sound_first is None:
        return scores
    rivals = (wanted == 0) & (wanted[:, plan.sound_first, None] == 0)
    rivals[:, plan.sound_first] = False
    return scores.masked_fill(rivals, -10)


def _loss(scores: Tensor, wanted: Tensor, plan: Plan) -> Tensor:
    if scores.shape[1] == 1:
        return functional.mse_loss(scores, wanted)
    # Smoothing keeps probabilities short of certainty.
    return functional.cross_entropy(scores, wanted, label_smoothing=0 if plan.plain else 0.02)


@torch.no_grad()
def _scores(examples: Examples, rows: Rows, plan: Plan) -> tuple[Tensor, Tensor]:
    batches = np.array_split(rows, math.ceil(len(rows) / plan.batch))
    scores = torch.cat([examples.score(some.tolist(), None)[0] for some in batches])
    return scores, examples.wanted[rows.tolist()]


def _record(curves: Curves, side: str, scores: Tensor, wanted: Tensor, plan: Plan) -> None:
    if not math.isfinite(loss := _loss(scores, wanted, plan).item()):
        raise InputError("training_diverged", "The network's loss ran away. Lower learning_rate.")
    curves.setdefault(f"{side}_loss", []).append(loss)
    if scores.shape[1] > 1:
        right = scores.argmax(1) == wanted.argmax(1)
        curves.setdefault(f"{side}_accuracy", []).append(right.float().mean().item())
