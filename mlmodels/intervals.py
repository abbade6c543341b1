"""90% conformal intervals, from the errors on fruit that a fit never saw."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.special import stdtrit

from mlmodels.metrics import CaseResult

COVERAGE = 0.9


def half_width(held_out: Sequence[CaseResult]) -> float | None:
    """Each fruit counts once, however many views it has, and one more is allowed for the fruit to come."""
    if not held_out or held_out[0].probabilities is not None:
        return None
    views = Counter(result.sample for result in held_out)
    ranked = sorted(held_out, key=lambda result: result.error)
    errors = np.array([result.error for result in ranked])
    weights = np.array([1 / views[result.sample] for result in ranked])
    rank = np.searchsorted(weights.cumsum(), COVERAGE * (len(views) + 1) - 1e-9)
    if rank < len(errors):
        return float(errors[rank])
    # Under nine fruit, no rank is high enough, so the errors are taken to be normal.
    student = stdtrit(len(views), (1 + COVERAGE) / 2) * np.sqrt(np.average(errors**2, weights=weights))
    return float(max(errors[-1], student))


def around(value: float, half: float | None) -> tuple[float, float] | None:
    return None if half is None else (value - half, value + half)


def with_crossed_intervals(folds: Sequence[Sequence[CaseResult]]) -> list[CaseResult]:
    """Gives each fold its intervals from the other folds' errors, so that their coverage means something."""
    results = []
    for fold in folds:
        half = half_width([result for other in folds if other is not fold for result in other])
        results += [
            result
            if half is None
            else result.model_copy(update={"interval": around(float(result.value), half)})
            for result in fold
        ]
    return results
