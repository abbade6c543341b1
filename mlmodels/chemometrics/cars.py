"""Competitive adaptive reweighted sampling: Li, Liang, Xu and Cao, Analytica Chimica Acta 648, 2009."""

import numpy as np

from mlmodels.cases import Progress
from mlmodels.chemometrics.findings import Trace
from mlmodels.chemometrics.least_squares import FoldProducts, fit_pls
from mlmodels.chemometrics.operators import Floats, Indices
from mlmodels.chemometrics.rows import Rows

COMPONENTS = 10
SAMPLED_SHARE = 0.8


def cars(rows: Rows, *, runs: int, max_bands: int | None, progress: Progress) -> tuple[Indices, Trace]:
    """The bands of the run with the least RMSECV, among the runs that are within `max_bands`."""
    random = np.random.default_rng(rows.seed)
    width = rows.spectra.shape[1]
    fruit_count = rows.fruit.max() + 1
    products = FoldProducts(rows.spectra, rows.responses, rows.folds)
    by_band = np.array(rows.spectra.T, dtype=np.float64, order="C")
    bands = np.arange(width)
    subsets = []
    for run, keep in enumerate(schedule(width, runs)):
        progress(run / runs, "Selecting bands by CARS")
        sampled = (random.permutation(fruit_count) < SAMPLED_SHARE * fruit_count)[rows.fruit]
        pls = fit_pls(by_band[bands].compress(sampled, axis=1).T, rows.responses[sampled], COMPONENTS)
        bands = bands[survivors(np.linalg.norm(pls.coefficients(), axis=1), keep, width, random)]
        subsets.append(bands)
    # Bands only ever drop out, so a count names a subset.
    distinct = {len(subset): subset for subset in subsets}
    errors = {count: products.rmsecv(min(COMPONENTS, count), kept).min() for count, kept in distinct.items()}
    counts = [len(subset) for subset in subsets]
    rmsecv = [float(errors[count]) for count in counts]
    chosen = int(np.where(np.array(counts) <= (max_bands or width), rmsecv, np.inf).argmin())
    return subsets[chosen], Trace(band_counts=counts, rmsecv=rmsecv, chosen=chosen)


def schedule(width: int, runs: int) -> Indices:
    """How many bands each run may keep: from all of them to two, exponentially."""
    return np.geomspace(width, 2, runs).round().astype(np.int64)


def survivors(weights: Floats, keep: int, draws: int, random: np.random.Generator) -> Indices:
    """Keeps the heaviest bands, then those of them that come up in a draw by weight."""
    heaviest = np.argsort(-weights, kind="stable")[:keep]
    if not weights.any():
        return np.sort(heaviest)
    drawn = random.multinomial(draws, weights[heaviest] / weights[heaviest].sum()) > 0
    drawn[:2] = True
    return np.sort(heaviest[drawn])
