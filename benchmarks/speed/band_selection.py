"""CARS and SPA on 300 simulated spectra of 256 bands, against the same algorithms written plainly."""

import numpy as np
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from benchmarks.harness import Timing, side_by_side
from benchmarks.mixtures import mixtures
from mlmodels.chemometrics import cars, spa
from mlmodels.chemometrics.operators import Floats, Indices
from mlmodels.chemometrics.rows import Rows

RUNS = 50


def measure() -> list[Timing]:
    rows = mixtures(300, 256)

    def fast_cars() -> Indices:
        return cars.cars(rows, runs=RUNS, max_bands=None, progress=lambda *_: None)[0]

    def fast_spa() -> Indices:
        return spa.spa(rows, max_bands=None, progress=lambda *_: None)[0]

    np.testing.assert_array_equal(fast_cars(), plain_cars(rows, RUNS))
    np.testing.assert_array_equal(fast_spa(), plain_spa(rows))
    return [
        side_by_side("CARS, 50 runs", fast_cars, lambda: plain_cars(rows, RUNS), target=20, rounds=3),
        side_by_side("SPA, 5 to 30 bands", fast_spa, lambda: plain_spa(rows), target=20, rounds=3),
    ]


def plain_cars(rows: Rows, runs: int) -> Indices:
    random = np.random.default_rng(rows.seed)
    width = rows.spectra.shape[1]
    bands = np.arange(width)
    errors: dict[tuple[int, ...], float] = {}
    for keep in cars.schedule(width, runs):
        sampled = random.permutation(len(rows)) < cars.SAMPLED_SHARE * len(rows)
        pls = PLSRegression(min(cars.COMPONENTS, len(bands)), scale=False)
        pls.fit(rows.spectra[sampled][:, bands], rows.targets[sampled])
        bands = bands[cars.survivors(np.abs(pls.coef_[0]), keep, width, random)]
        if tuple(bands) not in errors:
            counts = range(1, min(cars.COMPONENTS, len(bands)) + 1)
            errors[tuple(bands)] = min(_pls_error(rows, bands, count) for count in counts)
    return np.array(min(errors, key=errors.__getitem__))


def _pls_error(rows: Rows, bands: Indices, components: int) -> float:
    pls, folds = PLSRegression(components, scale=False), PredefinedSplit(rows.folds)
    predicted = cross_val_predict(pls, rows.spectra[:, bands], rows.targets, cv=folds)
    return float(np.square(predicted - rows.targets).sum())


def plain_spa(rows: Rows, longest: int = spa.MOST_BANDS) -> Indices:
    scaled = (rows.spectra - rows.spectra.mean(0)) / rows.spectra.std(0)
    best, least = [], np.inf
    for start in range(scaled.shape[1]):
        left, chain = scaled.copy(), [start]
        while len(chain) < longest:
            last = left[:, chain[-1]]
            left -= np.outer(last, last @ left / (last @ last))
            chain.append(int(np.square(left).sum(0).argmax()))
            if (
                len(chain) >= spa.FEWEST_BANDS
                and (error := _regression_error(scaled[:, chain], rows)) < least
            ):
                best, least = chain.copy(), error
    return np.sort(best)


def _regression_error(features: Floats, rows: Rows) -> float:
    design, error = np.column_stack([features, np.ones(len(rows))]), 0.0
    for fold in np.unique(rows.folds):
        held_out = rows.folds == fold
        slopes = np.linalg.lstsq(design[~held_out], rows.targets[~held_out])[0]
        error += np.square(design[held_out] @ slopes - rows.targets[held_out]).sum()
    return error
