"""Corrections of each spectrum by itself: its bands, absorbance, scatter and Savitzky-Golay."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from datasets.problems import InputError
from mlmodels.chemometrics.layers import Absorbance, Arrays, Linear, Msc, Pick, Scatter, Snv, VectorNorm
from mlmodels.chemometrics.operators import Floats, Indices, savitzky_golay_matrix
from mlmodels.chemometrics.predictor import apply
from mlmodels.chemometrics.rows import Rows

FEWEST_BANDS_TO_CORRECT = 8

_SCATTER_NAMES = {"none": "", "snv": "SNV", "msc": "MSC", "vector": "vector normalisation"}
_FILTER_NAMES = ("smoothing", "first derivative", "second derivative")


@dataclass(frozen=True, eq=False)
class Filter:
    derivative: int
    window: int
    order: int
    band_count: int
    wavelengths_nm: Floats | None
    stride: int = 1  # keep every n-th filtered band

    @cached_property
    def layer(self) -> Linear:
        matrix = savitzky_golay_matrix(
            self.band_count, self.window, self.order, self.derivative, self.wavelengths_nm
        )[:, :: self.stride]
        return Linear(weight=matrix, bias=np.zeros(matrix.shape[1]))


@dataclass(frozen=True, eq=False)
class Correction:
    bands: Indices
    absorbance: bool = False
    scatter: Scatter = "none"
    filter: Filter | None = None
    scatter_first: bool = True

    def fit(self, rows: Rows) -> list[Arrays]:
        chain: list[Arrays] = [Pick(bands=self.bands)]
        if self.absorbance:
            if np.mean(rows.spectra[:, self.bands] < 0) > 0.25:
                raise InputError(
                    "not_reflectance",
                    "Over a quarter of these spectra's values are negative, so they are not reflectance and "
                    "have no logarithm. Turn the option absorbance off.",
                )
            chain.append(Absorbance(floor=1e-4 * (float(np.abs(rows.spectra.mean(0)).max()) or 1)))
        filters = [self.filter.layer] if self.filter else []
        if self.scatter_first:
            return [*chain, *self._scatter(chain, rows), *filters]
        return [*chain, *filters, *self._scatter([*chain, *filters], rows)]

    def _scatter(self, before: list[Arrays], rows: Rows) -> list[Arrays]:
        if self.scatter == "msc":
            return [Msc(reference=apply(before, rows.spectra).mean(0))]
        return [] if self.scatter == "none" else [Snv() if self.scatter == "snv" else VectorNorm()]

    def describe(self, wavelengths_nm: Floats | None) -> str:
        first, last = self.bands[[0, -1]]
        span = f"bands {first + 1}–{last + 1}"
        if wavelengths_nm is not None:
            span = f"{wavelengths_nm[first]:.0f}–{wavelengths_nm[last]:.0f} nm"
        steps = [_SCATTER_NAMES[self.scatter]]
        if self.filter:
            name = f"{_FILTER_NAMES[self.filter.derivative]} over {self.filter.window} bands"
            steps.insert(self.scatter_first, name)
        return ", ".join(filter(None, [span, "absorbance" * self.absorbance, *steps]))


def odd_window(share: float, band_count: int) -> int:
    """A filter's width as a share of the spectrum, so that one recipe suits every camera."""
    return max(5, int(share * band_count) | 1)
