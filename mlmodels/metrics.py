"""The figures of a set of answers, with confidence intervals from resampling whole fruit. Light."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from mlmodels.cases import Side
from mlmodels.pixelwise.figures import PixelFigures, pixel_figures

RESAMPLES = 1000
_DRAWS_AT_ONCE = 2**16
Floats = NDArray[np.float64]
Formulas = Callable[[Floats], dict[str, Floats]]  # from sums over cases (..., term) to named figures


class Answer(BaseModel):
    value: str | float
    probabilities: dict[str, float] | None = None
    interval: tuple[float, float] | None = None  # holds the true number nine times in ten
    in_domain: bool


class CaseResult(Answer):
    """A labelled case, answered by a fit that never saw its fruit. Only side "train" has no such fit."""

    key: str
    sample: str
    side: Side
    label: str | float
    # Only from a model that learned from regions.
    shares: dict[str, float] | None = None
    damaged_share: float | None = None
    pixels: dict[str, dict[str, int]] | None = None  # by marked class, then by answer

    @property
    def pixel_counts(self) -> tuple[int, int]:
        """How many marked pixels are right, and how many there are."""
        rows = (self.pixels or {}).items()
        return sum(row.get(name, 0) for name, row in rows), sum(sum(row.values()) for _, row in rows)

    @property
    def error(self) -> float:
        """How wrong the answer is: the absolute error, or the probability given to other classes."""
        if self.probabilities is None:
            return abs(float(self.value) - float(self.label))
        return 1 - self.probabilities.get(str(self.label), 0)


class Figures(BaseModel):
    """A figure is null where it does not apply or is undefined, such as R for a single fruit."""

    samples: int
    cases: int
    in_domain: float
    accuracy: float | None = None
    precision: float | None = None  # precision, recall and F1 are macro averages
    recall: float | None = None
    f1: float | None = None
    confusion: dict[str, dict[str, int]] | None = Field(None, description="By label, then by answer.")
    # Only for a model that learned from regions.
    pixel_accuracy: float | None = None
    pixels: PixelFigures | None = None
    has_verdicts: bool = Field(True, description="False for class maps with no sound class: go by pixels.")
    rmse: float | None = None
    mae: float | None = None
    bias: float | None = None  # predicted minus measured
    r: float | None = None
    r2: float | None = None
    rpd: float | None = None
    coverage: float | None = Field(None, description="The share of labels inside their interval.")
    confidence: dict[str, tuple[float, float]] = Field({}, description="Each figure's 95% interval.")
    guess: dict[str, float] = Field({}, description="The figures of always answering the mean or majority.")


class Metrics(BaseModel):
    training: Figures | None = None  # on the fruit that the model has seen, so it flatters
    validation: Figures | None = None
    test: Figures | None = None
    rmsec: float | None = None
    rmsecv: float | None = None
    rmsep: float | None = None

    @classmethod
    def of(cls, training: Figures | None, validation: Figures | None, test: Figures | None) -> "Metrics":
        rmsec, rmsecv, rmsep = (part.rmse if part else None for part in (training, validation, test))
        return cls(
            training=training, validation=validation, test=test, rmsec=rmsec, rmsecv=rmsecv, rmsep=rmsep
        )


def figures(results: Sequence[CaseResult], classes: Sequence[str], guess: str | float) -> Figures | None:
    """`classes` is empty for a number, and `guess` is the training set's mean or commonest class."""
    if not results:
        return None
    labels, values = [result.label for result in results], [result.value for result in results]
    samples = np.unique([result.sample for result in results], return_inverse=True)[1]
    count = int(samples.max()) + 1
    names = list(dict.fromkeys([*classes, *map(str, labels)])) if classes else []
    formulas: Formulas = _class_figures if classes else _number_figures

    def terms(answers: Sequence[str | float]) -> Floats:
        return _class_terms(labels, answers, names) if classes else _number_terms(labels, answers)

    observed = terms(values)
    with np.errstate(divide="ignore", invalid="ignore"):
        found = _finite(formulas(observed.sum(axis=0)))
        guessed = _finite(formulas(terms([guess] * len(results)).sum(axis=0)))
        spread = formulas(resampled_sums(observed, samples))
    confidence = {name: percentile_interval(spread[name]) for name in found if count > 1}
    extras: dict[str, object] = {}
    if classes:
        # Resampling cannot imagine an outcome that it never saw. This is the exact bound after none.
        ceiling = 0.025 ** (1 / count)
        confidence = {
            name: (min(low, ceiling), max(high, 1 - ceiling)) for name, (low, high) in confidence.items()
        }
        confusion = {label: dict.fromkeys(names, 0) for label in names}
        for label, value in zip(labels, values, strict=True):
            confusion[str(label)][str(value)] += 1
        extras["confusion"] = confusion
        if pixels := pixel_figures(result.pixels for result in results if result.pixels):
            has_verdicts = results[0].damaged_share is not None
            extras |= {"pixels": pixels, "pixel_accuracy": pixels.accuracy, "has_verdicts": has_verdicts}
            guessed["pixel_accuracy"] = max(one.pixels for one in pixels.by_class.values()) / pixels.pixels
            right, marked = resampled_sums(np.array([result.pixel_counts for result in results]), samples).T
            if count > 1:
                confidence["pixel_accuracy"] = percentile_interval(right[marked > 0] / marked[marked > 0])
    elif inside := [r.interval[0] <= float(r.label) <= r.interval[1] for r in results if r.interval]:
        extras["coverage"] = np.mean(inside)
    return Figures.model_validate(
        {
            "samples": count,
            "cases": len(results),
            "in_domain": np.mean([result.in_domain for result in results]),
            "confidence": confidence,
            "guess": {name: value for name, value in guessed.items() if name != "r"},
            **found,
            **extras,
        }
    )


def resampled_sums(terms: Floats, samples: NDArray[np.integer]) -> Floats:
    """Bootstrap sums (resample, term) of `terms` (case, term). A fruit is drawn with all of its cases."""
    count = int(samples.max()) + 1
    by_sample = np.zeros((count, terms.shape[1]))
    np.add.at(by_sample, samples, terms)
    random, sums, block = np.random.default_rng(0), [], max(1, _DRAWS_AT_ONCE // count)
    for done in range(0, RESAMPLES, block):
        drawn = random.integers(0, count, (min(block, RESAMPLES - done), count))
        drawn += count * np.arange(len(drawn))[:, None]
        sums.append(np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape) @ by_sample)
    return np.concatenate(sums)


def percentile_interval(resampled: Floats, confidence: float = 0.95) -> tuple[float, float]:
    low, high = np.quantile(resampled[np.isfinite(resampled)], [(1 - confidence) / 2, (1 + confidence) / 2])
    return float(low), float(high)


def _finite(values: dict[str, Floats]) -> dict[str, float]:
    return {name: float(value) for name, value in values.items() if np.isfinite(value)}


def _class_terms(labels: Sequence[str | float], values: Sequence[str | float], names: list[str]) -> Floats:
    labelled, answered = (np.array(side, str)[:, None] == np.array(names) for side in (labels, values))
    return np.hstack([labelled & answered, labelled, answered]).astype(float)


def _class_figures(sums: Floats) -> dict[str, Floats]:
    right, labelled, answered = np.split(sums, 3, axis=-1)
    present = (labelled + answered > 0).sum(axis=-1)

    def macro(totals: Floats) -> Floats:
        return np.nan_to_num(right / totals).sum(axis=-1) / present

    return {
        "accuracy": right.sum(axis=-1) / labelled.sum(axis=-1),
        "precision": macro(answered),
        "recall": macro(labelled),
        "f1": macro((labelled + answered) / 2),
    }


def _number_terms(labels: Sequence[str | float], values: Sequence[str | float]) -> Floats:
    # Measured from the first label, so that squares of large numbers lose no digits.
    y, p = np.array([labels, values], float) - float(labels[0])
    return np.stack([np.ones_like(y), y, p, y * y, p * p, y * p, (p - y) ** 2, np.abs(p - y)], axis=1)


def _number_figures(sums: Floats) -> dict[str, Floats]:
    count = sums[..., 0]
    _, y, p, yy, pp, yp, mse, mae = np.moveaxis(sums, -1, 0) / count
    label_variance, answer_variance = (
        np.where(square - mean**2 > 1e-12 * square, square - mean**2, np.nan)
        for mean, square in ((y, yy), (p, pp))
    )
    return {
        "rmse": np.sqrt(mse),
        "mae": mae,
        "bias": p - y,
        "r": (yp - y * p) / np.sqrt(label_variance * answer_variance),
        "r2": 1 - mse / label_variance,
        "rpd": np.sqrt(label_variance * count / (count - 1) / mse),
    }
