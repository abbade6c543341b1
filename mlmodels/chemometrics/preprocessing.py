"""Turns a method's options into fitted layers: correction, band selection, scaling and projection."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from datasets.problems import InputError
from mlmodels.cases import Progress
from mlmodels.chemometrics.band_selection import select_bands
from mlmodels.chemometrics.correction import (
    FEWEST_BANDS_TO_CORRECT,
    Correction,
    Filter,
    odd_window,
)
from mlmodels.chemometrics.findings import Findings
from mlmodels.chemometrics.layers import Arrays, Linear, Pick, Scale, Scatter
from mlmodels.chemometrics.least_squares import FoldProducts, fit_pls, inverse_spread, principal_axes
from mlmodels.chemometrics.operators import Floats
from mlmodels.chemometrics.predictor import apply
from mlmodels.chemometrics.rows import FOLDS, Rows, part
from mlmodels.registry.spectra import PreprocessingOptions

TUNING_ROWS = 2000
MOST_COMPONENTS = 20

_DERIVATIVES = {"smooth": 0, "first_derivative": 1, "second_derivative": 2}
_WINDOW_SHARES = (0.04, 0.05, 0.1)  # by derivative
_FEWEST_BANDS = 3  # on fewer, SNV or a second derivative makes every spectrum the same


@dataclass(frozen=True, eq=False)
class Fold:
    """One inner fold, seen through preprocessing that was fitted without its held-out fruit."""

    training: Rows
    training_features: Floats
    held_out: Rows
    held_out_features: Floats


class Preprocessed:
    """`chain` is fitted on all the rows and `features` is its output. A method tunes itself on `folds`."""

    def __init__(
        self,
        rows: Rows,
        options: PreprocessingOptions,
        progress: Progress,
        *,
        tuning_rows: int = TUNING_ROWS,
        centre: bool = True,
    ) -> None:
        self._options = options
        self._centre = centre
        self._tuning = rows.at_most(tuning_rows)
        self._progress = progress
        self._correction = _best_correction(self._tuning, options, part(progress, 0, 0.2))
        self.chain, self.findings = self._fit(rows, part(progress, 0.2, 0.4))
        self.features = apply(self.chain, rows.spectra)

    @property
    def learns_only_scale(self) -> bool:
        options = self._options
        return options.scatter != "msc" and options.selection == options.projection == "none"

    @cached_property
    def folds(self) -> list[Fold]:
        return list(self.each_fold())

    def each_fold(self) -> Iterator[Fold]:
        for done, (training, held_out) in enumerate(self._tuning.splits()):
            progress = part(self._progress, 0.4 + 0.6 * done / FOLDS, 0.4 + 0.6 * (done + 1) / FOLDS)
            features = apply(self._fit(training, progress)[0], self._tuning.spectra)
            yield Fold(training, features[~held_out], self._tuning[held_out], features[held_out])

    def _fit(self, rows: Rows, progress: Progress) -> tuple[list[Arrays], Findings]:
        progress(0, "Preprocessing")
        options, correction = self._options, self._correction
        chain = correction.fit(rows)
        findings = Findings(preprocessing=correction.describe(rows.wavelengths_nm))
        if len(chain) > 1:  # the first layer only picks the range
            findings["correcting_layers"] = len(chain)
        if options.selection != "none":
            kept, selection = select_bands(rows, chain, correction.bands, options, progress)
            chain.append(Pick(bands=kept))
            findings |= selection
            findings["reads_only_selected_bands"] = correction.scatter == "none" and not correction.filter
        features = apply(chain, rows.spectra)
        scale = fit_scale(features, standardise=options.standardise)
        if self._centre:
            chain.append(scale)
        if options.projection != "none":
            chain.append(_projection(apply([scale], features), rows, options))
        return chain, findings


def fit_scale(features: Floats, *, standardise: bool) -> Scale:
    """Centres the bands and gives them a mean variance of 1, each alone or all by one factor."""
    variances = features.var(0)
    factor = inverse_spread(variances if standardise else np.full_like(variances, variances.mean()))
    return Scale(mean=features.mean(0), factor=factor * (variances > 1e-20 * np.square(features[0]).max()))


def _projection(features: Floats, rows: Rows, options: PreprocessingOptions) -> Linear:
    count = options.projection_components
    if options.projection == "pca":
        variances, axes = principal_axes(features)
        weight = axes[:, : count or MOST_COMPONENTS] / np.sqrt(variances[0])
    else:
        if count is None:
            count = max(2, int(_pls_errors(features, rows).argmin()) + 1) if rows.fruit.max() else 1
        weight = fit_pls(features, rows.responses, count).rotations.T * np.sqrt(len(rows))
    return Linear(weight=weight, bias=np.zeros(weight.shape[1]))


def _pls_errors(features: NDArray[np.floating], rows: Rows, *, standardise: bool = False) -> Floats:
    products = FoldProducts(features, rows.responses, rows.folds)
    return products.rmsecv(MOST_COMPONENTS, standardise=standardise)


def _best_correction(rows: Rows, options: PreprocessingOptions, progress: Progress) -> Correction:
    """Settles the options that say `auto` by the cross-validated error of PLS, which is quick to find."""
    candidates = list(_corrections(rows, options))
    if len(candidates) == 1:
        return candidates[0]
    errors = []
    for done, candidate in enumerate(candidates):
        progress(done / len(candidates), "Choosing the preprocessing")
        features = apply(candidate.fit(rows), rows.spectra)
        errors.append(_pls_errors(features, rows, standardise=options.standardise).min())
    return candidates[int(np.argmin(errors))]


def _corrections(rows: Rows, options: PreprocessingOptions) -> Iterator[Correction]:
    bands, wavelengths = np.arange(rows.spectra.shape[1]), rows.wavelengths_nm
    # A camera with only the selected bands could not filter or correct scatter, so `auto` then does neither.
    search = options.selection == "none" and len(bands) >= FEWEST_BANDS_TO_CORRECT
    scatters: list[Scatter] = ["none", "snv"] if search else ["none"]
    derivatives = [None, 1, 2] if search else [None]
    if options.scatter != "auto":
        scatters = [options.scatter]
    if options.filter != "auto":
        derivatives = [_DERIVATIVES.get(options.filter)]
    if len(bands) < _FEWEST_BANDS and (scatters != ["none"] or derivatives != [None]):
        raise InputError(
            "too_few_bands",
            f"Scatter correction and filters need {_FEWEST_BANDS} bands, and the range holds {len(bands)}. "
            "Widen it, or set scatter and filter to none.",
        )
    for derivative, scatter in product(derivatives, scatters):
        smoothing = None
        if derivative is not None:
            window = min(options.window or odd_window(_WINDOW_SHARES[derivative], len(bands)), len(bands))
            smoothing = Filter(derivative, window, options.polynomial_order, len(bands), wavelengths)
        yield Correction(bands, options.absorbance, scatter, smoothing, options.scatter_first)
