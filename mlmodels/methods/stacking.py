"""`stacking`: a forest, an SVM and the spectral angle on a pixel's MNF components, under an L1 logistic
regression (stacked generalisation: Wolpert, 1992). With one learner it is that learner alone, from regions.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import torch
from pydantic import BaseModel, Field
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn

from mlmodels.cases import Progress
from mlmodels.chemometrics.layers import Angles, Arrays, Forest, Kernel, Linear, Scale
from mlmodels.chemometrics.operators import Floats
from mlmodels.chemometrics.predictor import apply
from mlmodels.chemometrics.rows import Rows, part
from mlmodels.device import for_each_fruit
from mlmodels.methods import random_forest, sam, svm
from mlmodels.pixelwise.front import Front, fit_front
from mlmodels.pixelwise.quick import LEVELS, Ballot, Gaussians, Nearness
from mlmodels.pixelwise.surface import Floats as Planes
from mlmodels.pixelwise.surface import Markings, Surface
from mlmodels.registry.regions import Learner, StackingOptions

PIXELS, SVM_PIXELS = 8000, 3000
INNER_FOLDS = 3
SMALLEST_LEAF = 8  # a region's outline is never exact, so no leaf is grown for a few stray pixels
_BLOCK_PIXELS = 2**15
_RAREST = 1e-3  # the share of pixels at each end of a feature that the forest cannot tell apart
_SOUND_ODDS = 3  # classes are drawn evenly, but most of a fruit is sound
_ABSENT = -30.0  # the logit of a class that a fold has no pixel of


class Levels(Arrays):
    low: Tensor
    step: Tensor

    def forward(self, features: Tensor) -> Tensor:
        return ((features - self.low.to(features)) / self.step.to(features)).floor().clamp(0, LEVELS - 1)


class Stack(nn.Module):
    """Calibrated pixels (pixel, band) to probabilities (pixel, class)."""

    def __init__(self, front: Front, learners: dict[Learner, list[Arrays]], judge: Linear) -> None:
        super().__init__()
        self.front, self.judge = front, judge
        self.learners = nn.ModuleDict({name: nn.Sequential(*chain) for name, chain in learners.items()})
        self.config = {"snv": front.snv is not None, "learners": list(learners)}
        self.findings: dict[str, Any] = {}

    def forward(self, spectra: Tensor) -> Tensor:
        features = self.front(spectra)
        scores: Tensor = self.judge(torch.cat([learner(features) for learner in self.learners.values()], 1))
        return scores.softmax(1).float()

    def look(self, surface: Surface) -> Planes:
        """(class, height, width): each pixel's probabilities."""
        weight, bias, learners = self.judge.weight.float(), self.judge.bias.float(), self._quick

        @torch.no_grad()
        def probabilities(pixels: Planes) -> Tensor:
            features = self.front.quickly(pixels)
            return torch.addmm(
                bias[:, None], weight.T, torch.cat([one(features) for one in learners])
            ).softmax(0)

        blocks = np.array_split(surface.pixels, len(surface.pixels) // _BLOCK_PIXELS + 1)
        return surface.lay_out(torch.cat(for_each_fruit(probabilities, blocks), 1).T.numpy())

    @cached_property
    def _quick(self) -> list[Callable[[Tensor], Tensor]]:
        return [self._quickened(*learner.children()) for learner in self.learners.values()]

    def _quickened(self, *chain: nn.Module) -> Callable[[Tensor], Tensor]:
        match chain:
            case [Kernel() as kernel]:
                return Gaussians(kernel)
            case [Scale() as shift, Angles() as angles]:
                nearness, origin = Nearness(angles), shift.mean.float()[:, None]
                return lambda features: nearness(features - origin)
            case [Levels() as levels, Forest() as forest]:
                ballot = Ballot(forest, len(levels.low))
                return lambda features: ballot(levels(features.T).T.long().numpy())
        raise ValueError("its learners are not known")


class _Config(BaseModel):
    snv: bool
    learners: list[Learner] = Field(min_length=1, max_length=3)


def build(config: dict[str, Any]) -> Stack:
    checked = _Config.model_validate(config)
    empty: dict[Learner, list[Arrays]] = {
        "random_forest": [Levels(), Forest()],
        "svm": [Kernel()],
        "sam": [Scale(), Angles()],
    }
    return Stack(Front(checked.snv), {name: empty[name] for name in checked.learners}, Linear())


def fit(
    markings: Markings, options: StackingOptions, progress: Progress, watched: Markings | None = None
) -> Stack:
    rows, low_pass = markings.pixels(PIXELS)
    front, findings = fit_front(
        rows,
        low_pass,
        scatter=options.scatter,
        selection=options.band_selection,
        components=options.components,
        discriminant=options.discriminant,
        progress=part(progress, 0, 0.2),
    )
    rows = replace(rows, spectra=front(torch.from_numpy(rows.spectra)).numpy())
    # The study's angles are from zero reflectance, but discriminant axes part the classes at their mean.
    origin = front(torch.zeros(1, low_pass.shape[1]))[0].numpy() * (not options.discriminant)
    folds = rows.folds % INNER_FOLDS
    held_out = np.zeros((len(rows), len(options.chosen_learners), rows.class_count))
    quicker = options.model_copy(update={"trees": min(options.trees, random_forest.CALIBRATION_TREES)})
    for fold in np.unique(folds):
        doing = part(progress, 0.2 + 0.2 * fold, 0.4 + 0.2 * fold)
        for column, chain in enumerate(_learners(rows[folds != fold], origin, quicker, doing).values()):
            held_out[folds == fold, column] = apply(chain, rows.spectra[folds == fold])
    learners = _learners(rows, origin, options, part(progress, 0.8, 1))
    stack = Stack(front, learners, _judge(held_out, rows))
    if markings.sound is not None:
        stack.judge.bias[markings.sound] += np.log(_SOUND_ODDS)
    said = np.linalg.norm(
        (stack.judge.weight.numpy().T * held_out.std(0).ravel()).T.reshape(len(learners), -1), axis=1
    )
    shares = dict(zip(learners, (said / (said.sum() or 1)).tolist(), strict=True))
    stack.findings = findings | ({"learners": shares} if len(shares) > 1 else {})
    return stack


def _learners(
    rows: Rows, origin: Floats, options: StackingOptions, progress: Progress
) -> dict[Learner, list[Arrays]]:
    features, chains = np.asarray(rows.spectra, float), dict[Learner, list[Arrays]]()
    if "random_forest" in options.chosen_learners:
        low, high = np.quantile(features, [_RAREST, 1 - _RAREST], axis=0)
        levels = Levels(low=low, step=(high - low).clip(1e-3) / LEVELS)
        grown = random_forest.grow(
            apply([levels], features), rows, options.trees, part(progress, 0, 0.7), SMALLEST_LEAF
        )
        forest = random_forest.as_layer(grown)
        # Each tree casts one vote, as Breiman's do.
        forest.value = torch.eye(rows.class_count, dtype=torch.float64)[forest.value.argmax(1)]
        chains["random_forest"] = [levels, forest]
    if "svm" in options.chosen_learners:
        some = for_the_svm(rows)
        gamma = options.gamma or 0.25 / features.shape[1]
        known = np.asarray(some.spectra, float)
        chains["svm"] = [svm.machine(known, some, options.c, gamma, lambda: progress(0.7, "Fitting the SVM"))]
    if "sam" in options.chosen_learners:
        chains["sam"] = [
            Scale(mean=origin, factor=1.0),
            sam.angles(features - origin, rows, options.max_angle or np.pi),
        ]
    return chains


def for_the_svm(rows: Rows) -> Rows:
    """Fewer, since its time grows as the square of their count."""
    return rows[np.random.default_rng(rows.seed).permutation(len(rows))[:SVM_PIXELS]]


def _judge(held_out: Floats, rows: Rows) -> Linear:
    """The L1 logistic regression, on what each learner said of pixels that it had not seen."""
    scores = held_out.reshape(len(rows), -1)
    mean, spread = scores.mean(0), scores.std(0).clip(1e-6)
    regression = LogisticRegression(
        C=100 / len(rows),
        l1_ratio=1,
        solver="saga",
        tol=0.01,
        class_weight="balanced",
        random_state=rows.seed,
    ).fit((scores - mean) / spread, rows.targets)
    weight, bias = np.zeros((scores.shape[1], rows.class_count)), np.full(rows.class_count, _ABSENT)
    bias[regression.classes_] = 0
    fitted = regression.classes_[-len(regression.coef_) :]  # of two classes, only the second has weights
    weight[:, fitted] = regression.coef_.T / spread[:, None]
    bias[fitted] = regression.intercept_ - mean @ weight[:, fitted]
    return Linear(weight=weight, bias=bias)
