"""A scan's own principal components, and its minimum noise fraction (Green et al. 1988)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from datasets.problems import InputError

COMPONENTS = 10
_RIDGE = 1e-4  # of the mean noise variance: interpolated bands have no noise of their own


@dataclass(frozen=True, eq=False)
class Components:
    weights: NDArray[np.float32]  # band, component
    mean: NDArray[np.float32]  # for each component
    without_shading: bool

    def of(self, spectra: NDArray[np.float32]) -> NDArray[np.float32]:
        scores = spectra @ self.weights
        return (scores / _brightness(spectra) if self.without_shading else scores) - self.mean


def fit_components(
    spectra: NDArray[np.float32], neighbours: NDArray[np.float32], *, by_noise: bool, without_shading: bool
) -> Components:
    """Both are pixel, band. Noise is what differs between a pixel and its neighbour."""
    if len(spectra) < 3:
        raise InputError("too_few_pixels", "This scan has too few pixels to have components.")
    if without_shading:
        spectra, neighbours = spectra / _brightness(spectra), neighbours / _brightness(neighbours)
    whitening = np.eye(spectra.shape[1])
    if by_noise:
        variances, axes = np.linalg.eigh(_covariance(spectra - neighbours) / 2)
        whitening = axes / np.sqrt(variances.clip(0) + _RIDGE * variances.mean() + 1e-30)
    axes = np.linalg.eigh(whitening.T @ _covariance(spectra) @ whitening)[1]
    weights = whitening @ axes[:, ::-1][:, :COMPONENTS]
    mean = spectra.mean(axis=0) @ weights
    # The sign is arbitrary, so it is chosen to show what is rare, such as a bruise, as bright.
    signs = np.where(((spectra @ weights - mean) ** 3).sum(axis=0) < 0, -1, 1)
    return Components(
        (weights * signs).astype(np.float32), (mean * signs).astype(np.float32), without_shading
    )


def _covariance(spectra: NDArray[np.float32]) -> NDArray[np.float64]:
    centred = spectra - spectra.mean(axis=0)  # np.cov would copy them at twice the width
    return (centred.T @ centred).astype(np.float64) / len(spectra)


def _brightness(spectra: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.maximum(np.abs(spectra.mean(axis=-1, keepdims=True)), 1e-6)
