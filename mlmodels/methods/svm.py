"""`svm`: a support vector machine with an RBF kernel (Cortes and Vapnik, 1995), one against the rest."""

from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np
from sklearn.svm import SVC, SVR

from mlmodels.cases import Progress
from mlmodels.chemometrics.calibration import calibrate_on_folds
from mlmodels.chemometrics.fitting import on_rows
from mlmodels.chemometrics.layers import Kernel
from mlmodels.chemometrics.operators import Floats
from mlmodels.chemometrics.predictor import SpectralPredictor, apply, build
from mlmodels.chemometrics.preprocessing import Fold, Preprocessed
from mlmodels.chemometrics.rows import Rows, part
from mlmodels.registry.spectra import SvmOptions

__all__ = ["build", "fit"]

TUNING_ROWS = 600
COSTS = (1.0, 10.0, 100.0)
GAMMAS = (0.02, 0.1, 0.5)  # over the features' total variance
EPSILON = 0.05  # of the target's standard deviation


@on_rows
def fit(rows: Rows, options: SvmOptions, progress: Progress) -> SpectralPredictor:
    preprocessed = Preprocessed(rows, options, part(progress, 0, 0.3), tuning_rows=TUNING_ROWS)
    variance = float(preprocessed.features.var(0).sum()) or 1.0
    gammas = [options.gamma] if options.gamma else [gamma / variance for gamma in GAMMAS]
    grid = list(product([options.c] if options.c else COSTS, gammas))
    c, gamma = grid[0]
    if len(grid) > 1:
        c, gamma = _best(grid, preprocessed.folds, part(progress, 0.3, 0.8))
    calibration = None
    if rows.class_count:
        calibration = calibrate_on_folds(preprocessed.folds, partial(_held_out, c=c, gamma=gamma))
    fitted = machine(preprocessed.features, rows, c, gamma, lambda: progress(0.8, "Fitting the SVM"))
    preprocessed.findings["settings"] = {"c": c, "gamma": gamma, "support_vectors": len(fitted.centres)}
    return SpectralPredictor([[*preprocessed.chain, fitted]], calibration, preprocessed.findings)


def _best(grid: list[tuple[float, float]], folds: list[Fold], progress: Progress) -> tuple[float, float]:
    errors = np.zeros(len(grid))
    for (index, (c, gamma)), fold in product(enumerate(grid), folds):
        progress(index / len(grid), "Choosing C and γ")
        scores = _held_out(fold, c, gamma)
        if fold.held_out.class_count:
            scores = (scores.clip(-1, 1) + 1) / 2  # beyond the margin is simply right, or simply wrong
        errors[index] += np.square(scores - fold.held_out.responses).sum()
    return grid[int(errors.argmin())]


def _held_out(fold: Fold, c: float, gamma: float) -> Floats:
    fitted = machine(fold.training_features, fold.training, c, gamma, lambda: None)
    return apply([fitted], fold.held_out_features)


def machine(features: Floats, rows: Rows, c: float, gamma: float, check_in: Callable[[], None]) -> Kernel:
    weight, bias = np.zeros(rows.responses.shape), np.zeros(rows.responses.shape[1])
    for output, response in enumerate(rows.responses.T):
        check_in()
        if not np.ptp(response):  # such as a class that this fold lacks
            bias[output] = 2 * response[0] - 1 if rows.class_count else response[0]
        elif rows.class_count == 2 and output == 1:
            weight[:, 1], bias[1] = -weight[:, 0], -bias[0]
        else:
            centre, spread = (0, 1) if rows.class_count else (response.mean(), response.std())
            svm = SVC(C=c, gamma=gamma) if rows.class_count else SVR(C=c, gamma=gamma, epsilon=EPSILON)
            svm.fit(features, (response - centre) / spread)
            weight[svm.support_, output] = svm.dual_coef_[0] * spread
            bias[output] = svm.intercept_[0] * spread + centre
    support = weight.any(1)
    return Kernel(centres=features[support], gamma=gamma, power=2.0, weight=weight[support], bias=bias)
