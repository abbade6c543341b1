"""Turns class scores into probabilities, by a logistic regression on scores of held-out fruit."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from mlmodels.chemometrics.layers import Linear
from mlmodels.chemometrics.operators import Floats
from mlmodels.chemometrics.preprocessing import Fold
from mlmodels.chemometrics.rows import Rows


def calibrate_on_folds(
    folds: Sequence[Fold], held_out_scores: Callable[[Fold], Floats], *, keep_order: bool = False
) -> Linear:
    scores = np.concatenate([held_out_scores(fold) for fold in folds])
    classes = np.concatenate([fold.held_out.responses for fold in folds])
    weights = np.concatenate([fold.held_out.weights for fold in folds])
    return _calibrate(scores, classes, weights, keep_order, spread=None)


def calibrate(held_out_scores: Floats, rows: Rows) -> Linear:
    """For estimates of one-hot classes. They keep their scale: where nothing was learned, all that varies is
    the dent that leaving a fruit out makes in its own class, and that must not be blown up into a signal.
    """
    return _calibrate(held_out_scores, rows.responses, rows.weights, keep_order=False, spread=0.3)


def _calibrate(
    scores: Floats, classes: Floats, weights: Floats, keep_order: bool, spread: float | None
) -> Linear:
    """Logits are sharpness × scores, plus a penalised mix of them and a bias unless the order is to be kept.

    The mix lets the middle one of three ripeness classes win, which a regression on one-hot targets hides.
    """
    count = classes.shape[1]
    centring = np.eye(count) - 1 / count
    centring /= spread or (scores @ centring).std() or 1
    scores = scores @ centring
    # Platt's softened targets: a few fruit that happen to separate do not justify certainty.
    doubt = 1 / (classes @ (weights @ classes) + count)[:, None]
    wanted = classes * (1 - count * doubt * 0.5) + doubt * 0.5

    def unpack(values: Floats) -> tuple[Floats, Floats, Floats]:
        mix = values[1:-count].reshape(count, count)
        return values[0] * np.eye(count) + mix, mix, values[-count:]

    def loss(values: Floats) -> tuple[float, Floats]:
        matrix, mix, bias = unpack(values)
        logs = log_softmax(scores @ matrix + bias, axis=1)
        excess = weights[:, None] * (np.exp(logs) - wanted)
        slope = scores.T @ excess
        value = -weights @ (wanted * logs).sum(1) + np.square(mix).sum() + 0.01 * bias @ bias
        return value, np.r_[slope.trace(), (slope + 2 * mix).ravel(), excess.sum(0) + 0.02 * bias]

    free = count * count + count
    bounds = [(0.01, 50), *[(0, 0) if keep_order else (None, None)] * free]
    fitted = minimize(loss, np.r_[1.0, np.zeros(free)], jac=True, method="L-BFGS-B", bounds=bounds)
    matrix, _, bias = unpack(fitted.x)
    return Linear(weight=centring @ matrix, bias=bias)
