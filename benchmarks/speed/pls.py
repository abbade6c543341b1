"""Cross-validating PLS with 1 to 20 components, on 2,000 simulated spectra of 256 bands."""

import contextlib
import io

import numpy as np
from ikpls.fast_cross_validation.numpy import PLS
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit

from benchmarks.harness import Timing, side_by_side
from benchmarks.mixtures import mixtures
from mlmodels.chemometrics.least_squares import FoldProducts
from mlmodels.chemometrics.operators import Floats

COMPONENTS = 20


def measure() -> list[Timing]:
    rows = mixtures(2000, 256)

    def brixel() -> Floats:
        return FoldProducts(rows.spectra, rows.responses, rows.folds).rmsecv(COMPONENTS, standardise=True)

    def grid_search() -> Floats:
        search = GridSearchCV(
            PLSRegression(),
            {"n_components": range(1, COMPONENTS + 1)},
            scoring="neg_mean_squared_error",
            cv=PredefinedSplit(rows.folds),
            refit=False,
        )
        return np.sqrt(-search.fit(rows.spectra, rows.targets).cv_results_["mean_test_score"])

    def ikpls() -> Floats:
        with contextlib.redirect_stdout(io.StringIO()):
            squares = PLS(algorithm=2).cross_validate(
                rows.spectra, rows.responses, COMPONENTS, rows.folds, _mean_squares, n_jobs=1, verbose=0
            )
        return np.sqrt(np.mean(list(squares.values()), axis=0))

    np.testing.assert_allclose(brixel(), grid_search(), rtol=1e-6)
    np.testing.assert_allclose(brixel(), ikpls(), rtol=1e-6)
    return [
        side_by_side("Cross-validate PLS, against GridSearchCV", brixel, grid_search, target=100),
        side_by_side("Cross-validate PLS, against ikpls", brixel, ikpls, target=1, rounds=25),
    ]


def _mean_squares(measured: Floats, predicted: Floats) -> Floats:
    return np.square(predicted - measured).mean((1, 2))
