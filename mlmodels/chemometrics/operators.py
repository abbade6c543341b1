"""Linear steps on spectra, as indices and matrices that can be multiplied together. Light."""

import math

import numpy as np
from numpy.typing import NDArray

from datasets.problems import InputError

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]


def band_range(wavelengths: Floats, low: float | None, high: float | None) -> Indices:
    """The bands from `low` to `high` nm, both included. None leaves that end open."""
    bands = np.flatnonzero(np.clip(wavelengths, low, high) == wavelengths)
    if not len(bands):
        ends = [f"{side} {end:g} nm" for side, end in (("above", low), ("below", high)) if end is not None]
        raise InputError(
            "empty_band_range",
            f"No band lies {' and '.join(ends)}. These spectra run from {wavelengths.min():g} "
            f"to {wavelengths.max():g} nm; choose a range inside that.",
        )
    return bands


def savitzky_golay_matrix(
    bands: int, window: int, order: int, derivative: int, wavelengths: Floats | None = None
) -> Floats:
    """M (bands, bands) such that `spectra @ M` is the Savitzky-Golay filter, with derivatives per band step.

    The ends use the first and last whole window, as scipy's `interp` mode does. With `wavelengths`, each
    polynomial is fitted where the bands really lie, so uneven steps and gaps leave no false peaks.
    A window longer than the spectrum shrinks to fit.
    """
    window = min(window, bands)
    order = min(order, window - 1)
    matrix = np.zeros((bands, bands))
    if derivative > order:
        return matrix
    centres = np.arange(bands)
    positions = centres.astype(float)
    if wavelengths is not None and bands > 1 and (step := np.median(np.diff(wavelengths))):
        positions = wavelengths / step
    neighbours = np.clip(centres - window // 2, 0, bands - window)[:, None] + np.arange(window)
    offsets = (positions[neighbours] - positions[:, None]) / window
    polynomials = np.linalg.pinv(offsets[..., None] ** np.arange(order + 1))
    matrix[neighbours, centres[:, None]] = polynomials[:, derivative]
    return matrix * (math.factorial(derivative) / window**derivative)
