"""The preprocessed versions of the spectra that `auto` tries, each reduced to its principal components."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from mlmodels.chemometrics.correction import FEWEST_BANDS_TO_CORRECT, Correction, Filter, odd_window
from mlmodels.chemometrics.layers import Arrays, Linear
from mlmodels.chemometrics.least_squares import principal_axes
from mlmodels.chemometrics.operators import Floats
from mlmodels.chemometrics.predictor import apply
from mlmodels.chemometrics.preprocessing import fit_scale
from mlmodels.chemometrics.rows import Rows

# A derivative, and its window as a share of the bands.
FILTERS = ((0, 0.04), (1, 0.03), (1, 0.09), (2, 0.06), (2, 0.14))
RANGES = ((0, 0.5), (0.25, 0.75), (0.5, 1))


@dataclass(frozen=True, eq=False)
class Version:
    correction: Correction
    standardise: bool

    def describe(self, wavelengths_nm: Floats | None) -> str:
        return self.correction.describe(wavelengths_nm) + ", standardised" * self.standardise


class Components:
    """A version fitted to rows. Its `scores` have a total variance of 1, shared out as `variances`."""

    def __init__(self, version: Version, rows: Rows) -> None:
        self._chain = version.correction.fit(rows)
        features = apply(self._chain, rows.spectra)
        scale = fit_scale(features, standardise=version.standardise)
        features = apply([scale], features)
        variances, axes = principal_axes(features)
        axes /= np.sqrt(variances.sum())
        self.scores = features @ axes
        self.variances = variances / variances.sum()
        self._weight = scale.factor.numpy()[:, None] * axes
        self._bias = -scale.mean.numpy() @ self._weight

    def layers(self, matrix: Floats, offset: Floats | float = 0) -> list[Arrays]:
        """From spectra to `scores @ matrix + offset`, with the linear steps multiplied into one."""
        chain, weight = list(self._chain), self._weight @ matrix
        if isinstance(last := chain[-1], Linear):
            chain, weight = chain[:-1], last.weight.numpy() @ weight
        return [*chain, Linear(weight=weight, bias=self._bias @ matrix + offset)]


def plain_versions(given: Correction) -> list[Version]:
    return [Version(given, standardise) for standardise in (False, True)]


def corrected_versions(given: Correction, wavelengths_nm: Floats | None) -> Iterator[Version]:
    """Every filter, with and without SNV, over all of `given`'s bands."""
    count = len(given.bands)
    if count < FEWEST_BANDS_TO_CORRECT:
        yield from plain_versions(given)
        return
    wavelengths = None if wavelengths_nm is None else wavelengths_nm[given.bands]
    filters: list[Filter | None] = [None]
    for derivative, window in dict.fromkeys((order, odd_window(share, count)) for order, share in FILTERS):
        filters.append(Filter(derivative, window, 2, count, wavelengths, stride=max(1, window // 6)))
    for smoothing, scatter in product(filters, ("none", "snv")):
        correction = replace(given, filter=smoothing, scatter=scatter)  # type: ignore[arg-type]
        yield from plain_versions(correction)
        if scatter == "snv" and smoothing and smoothing.derivative:
            yield Version(replace(correction, scatter_first=False), standardise=False)


def narrowed_versions(version: Version) -> Iterator[Version]:
    """The same preprocessing over each half of its bands."""
    correction = version.correction
    count = len(correction.bands)
    if count < 3 * FEWEST_BANDS_TO_CORRECT:
        return
    for start, end in RANGES:
        kept = slice(int(start * count), int(end * count))
        bands, smoothing = correction.bands[kept], correction.filter
        if smoothing:
            wavelengths = None if smoothing.wavelengths_nm is None else smoothing.wavelengths_nm[kept]
            smoothing = replace(smoothing, band_count=len(bands), wavelengths_nm=wavelengths)
        yield replace(version, correction=replace(correction, bands=bands, filter=smoothing))
