"""Gaussian process regression (Rasmussen and Williams, 2006), every noise level from one factorisation."""

from dataclasses import dataclass

import numpy as np

from mlmodels.chemometrics.layers import Arrays, Kernel
from mlmodels.chemometrics.operators import Floats, Indices
from mlmodels.chemometrics.rows import Rows
from mlmodels.chemometrics.versions import Components

NOISES = np.geomspace(1e-7, 30, 18)  # variances, over the signal's
MOST_COMPONENTS = 60
MOST_CENTRES = 1200
MEAN_VARIANCE = 10  # a constant in the kernel lets the process find the mean


@dataclass(frozen=True)
class Covariance:
    """exp(-gamma distance^power) / gamma, or a dot product where gamma is 0.

    Spectra vary mostly in brightness and slope, which would swamp the chemistry in a plain distance.
    So the first `levelled` components are scaled down to about the same spread.
    """

    name: str
    gamma: float = 0
    power: float = 2
    levelled: int = 0

    def stretch(self, variances: Floats) -> Floats:
        """The matrix from principal scores to the points that distances are measured between."""
        if not self.gamma:
            return np.eye(len(variances))
        kept = variances[:MOST_COMPONENTS]
        factors = np.ones(len(kept))
        if self.levelled:
            factors = (kept + kept[min(self.levelled, len(kept) - 1)]) ** -0.5
        return np.eye(len(variances), len(kept)) * factors / np.sqrt(factors**2 @ kept)

    def between(self, points: Floats, centres: Floats) -> Floats:
        matrix = points @ centres.T
        if self.gamma:
            matrix *= -2
            matrix += np.square(points).sum(1)[:, None]
            matrix += np.square(centres).sum(1)
            np.maximum(matrix, 0, out=matrix)
            matrix **= self.power / 2
            matrix *= -self.gamma
            np.exp(matrix, out=matrix)
            matrix /= self.gamma
        matrix += MEAN_VARIANCE
        return matrix


COVARIANCES = (
    Covariance("linear"),
    Covariance("gaussian", 0.03),
    Covariance("gaussian", 0.02, levelled=8),
    Covariance("laplacian", 0.05, power=1, levelled=2),
    Covariance("laplacian", 0.05, power=1, levelled=5),
    Covariance("powered exponential", 0.05, power=1.5, levelled=5),
)


def evidence(covariance: Covariance, blocks: list[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """For each noise: the negative log marginal likelihood, and the leave-one-out residuals.

    A block is points and their responses. No label may be in one twice, or its copy would explain it.
    """
    squares, log_determinants, residuals = np.zeros(len(NOISES)), np.zeros(len(NOISES)), []
    for points, responses in blocks:
        values, vectors = np.linalg.eigh(covariance.between(points, points))
        inverse = 1 / (values.clip(0) + NOISES[:, None])
        turned = vectors.T @ responses
        squares += inverse @ np.square(turned).sum(1)
        log_determinants -= np.log(inverse).sum(1)
        precisions = inverse @ np.square(vectors).T
        residuals.append(vectors @ (inverse[:, :, None] * turned) / precisions[:, :, None])
    count = sum(len(points) for points, _ in blocks)
    return (count * np.log(squares + 1e-300) + log_determinants) / 2, np.concatenate(residuals, axis=1)


class Process:
    """A process fitted to all the rows. Past MOST_CENTRES of them, a subset carries the basis functions."""

    def __init__(self, covariance: Covariance, components: Components, rows: Rows, responses: Floats) -> None:
        self._covariance, self._components = covariance, components
        self._stretch = covariance.stretch(components.variances)
        points = components.scores @ self._stretch
        self._centres = points[rows.spread_over_fruit(MOST_CENTRES)]
        values, vectors = np.linalg.eigh(covariance.between(self._centres, self._centres))
        kept = values > 1e-14 * values[-1]
        to_basis = vectors[:, kept] / np.sqrt(values[kept])
        root_weights = np.sqrt(rows.weights)[:, None]
        basis = covariance.between(points, self._centres) @ to_basis * root_weights
        values, vectors = np.linalg.eigh(basis.T @ basis)
        basis = basis @ vectors
        inverse = 1 / (values.clip(0) + NOISES[:, None])
        slopes = inverse[:, :, None] * (basis.T @ (responses * root_weights))
        self._weights = to_basis @ (vectors @ slopes)
        residuals = _without_own_fruit(responses * root_weights - basis @ slopes, basis, inverse, rows.fruit)
        self.held_out = responses - residuals / root_weights  # noises, rows, outputs

    def layers(self, noise_shares: Floats, offset: Floats) -> list[Arrays]:
        """From spectra to the answer + `offset`, averaged over the noises."""
        covariance = self._covariance
        weight = np.tensordot(noise_shares, self._weights, 1)
        bias = MEAN_VARIANCE * weight.sum(0) + offset
        if not covariance.gamma:
            return self._components.layers(self._centres.T @ weight, bias)
        kernel = Kernel(
            centres=self._centres,
            gamma=covariance.gamma,
            power=float(covariance.power),
            weight=weight / covariance.gamma,
            bias=bias,
        )
        return [*self._components.layers(self._stretch), kernel]


def _without_own_fruit(residuals: Floats, basis: Floats, inverse: Floats, fruit: Indices) -> Floats:
    """The residuals that each fruit would have, had it been left out: (I - H)⁻¹ r over its block of H."""
    order = np.argsort(fruit, kind="stable")
    sizes = np.bincount(fruit)[fruit[order]]
    for size in np.unique(sizes):
        groups = order[sizes == size].reshape(-1, size)
        own = basis[groups]
        for noise, diagonal in enumerate(inverse):
            left = np.eye(size) * (1 + 1e-13) - (own * diagonal) @ own.mT
            residuals[noise, groups] = np.linalg.solve(left, residuals[noise, groups])
    return residuals
