"""Partial least squares for every component count, and every fold, in one pass.

The kernel algorithm of Dayal and MacGregor (1997). Folds share their cross-products, as in Engstrøm's ikpls.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlmodels.chemometrics.operators import Floats, Indices


@dataclass(frozen=True)
class Pls:
    mean: Floats
    rotations: Floats  # components, features: centred features to scores
    loadings: Floats  # components, outputs: scores to centred responses
    response_mean: Floats

    def coefficients(self, components: int | None = None) -> Floats:
        return self.rotations[:components].T @ self.loadings[:components]

    def predictions(self, features: Floats) -> Floats:
        """(components, rows, outputs): the answer with one component, with two, and so on."""
        scores = self.rotations @ (features - self.mean).T
        return np.cumsum(scores[:, :, None] * self.loadings[:, None], axis=0) + self.response_mean


def fit_pls(features: Floats, responses: Floats, components: int) -> Pls:
    """Components beyond the rank of the features are zero."""
    mean, response_mean = features.mean(0), responses.mean(0)
    centred = features - mean
    covariance = (responses - response_mean).T @ centred
    rotations, loadings = _components(lambda r: r @ centred.T @ centred, covariance[None], components)
    return Pls(mean, rotations[0], loadings[0], response_mean)


class FoldProducts:
    """The cross-products of each fold's training rows about their own means, worked out once."""

    def __init__(self, features: NDArray[np.floating], responses: Floats, folds: Indices) -> None:
        self.bands = features.shape[1]
        sizes = np.bincount(folds)
        table = np.empty((len(folds), self.bands + responses.shape[1]))
        self.held_out = np.split(table, np.cumsum(sizes)[:-1])
        for fold, block in enumerate(self.held_out):
            block[:, : self.bands], block[:, self.bands :] = features[folds == fold], responses[folds == fold]
        table -= table[0].copy()  # any shift gives the same result; one from the data keeps the digits
        self.training_rows = len(table) - sizes
        sums = np.stack([np.ones(len(block)) @ block for block in self.held_out])
        self.means = (sums.sum(0) - sums) / self.training_rows[:, None]
        self.products = np.empty((len(sizes), table.shape[1], table.shape[1]))
        for block, product in zip(self.held_out, self.products, strict=True):
            np.matmul(block.T, block, out=product)
        total = self.products.sum(0)
        for block, product, mean, rows in zip(
            self.held_out, self.products, self.means, self.training_rows, strict=True
        ):
            np.subtract(total, product, out=product)
            product -= np.outer(rows * mean, mean)
            block -= mean

    def rmsecv(self, components: int, bands: Indices | None = None, *, standardise: bool = False) -> Floats:
        """The error with 1, 2, ... components, on all bands or some."""
        chosen = slice(self.bands) if bands is None else bands
        gram = self.products[:, chosen][:, :, chosen] if bands is None else self._gram(bands)
        covariance = self.products[:, self.bands :, chosen]
        scale = inverse_spread(np.einsum("fii->fi", gram))[:, None] if standardise else np.ones((1, 1, 1))
        rotations, loadings = _components(
            lambda r: (r * scale) @ gram * scale, covariance * scale, components
        )
        squares = np.zeros(components)
        for block, rotation, loading in zip(self.held_out, rotations * scale, loadings, strict=True):
            scores = rotation @ block[:, chosen].T
            errors = np.cumsum(scores[:, :, None] * loading[:, None], axis=0) - block[:, self.bands :]
            squares += np.einsum("crk,crk->c", errors, errors)
        return np.sqrt(squares / (sum(map(len, self.held_out)) * covariance.shape[1]))

    def _gram(self, bands: Indices) -> Floats:
        cells = bands[:, None] * self.products.shape[1] + bands
        return self.products.reshape(len(self.products), -1).take(cells, axis=1)


def inverse_spread(variances: Floats) -> Floats:
    """1 / standard deviation, or 0 for a band that is constant but for rounding."""
    varies = variances > 1e-14 * variances.max(-1, keepdims=True)
    return varies / np.sqrt(np.where(varies, variances, 1))


def _components(
    times_gram: Callable[[Floats], Floats], covariance: Floats, count: int
) -> tuple[Floats, Floats]:
    """Rotations (fits, count, features) and loadings (fits, count, outputs), for scores of length 1.

    `covariance` is Y'X (fits, outputs, features), and `times_gram` takes r (fits, 1, features) to r X'X.
    """
    fits, outputs, width = covariance.shape
    rotations, feature_loadings = np.zeros((2, fits, count, width))
    loadings = np.zeros((fits, count, outputs))
    left = covariance.copy()
    floor = None
    for done in range(min(count, width)):
        weight = left if outputs == 1 else np.linalg.eigh(left @ left.mT)[1][:, None, :, -1] @ left
        rotation = weight - weight @ feature_loadings.mT @ rotations
        product = times_gram(rotation)
        length = rotation @ product.mT
        if floor is None:
            floor = 1e-26 * length
        factor = np.where(length > floor, length, np.inf) ** -0.5  # nothing left to explain: all zeros
        rotation *= factor
        product *= factor
        loading = left @ rotation.mT
        left -= loading * product
        rotations[:, done], feature_loadings[:, done] = rotation[:, 0], product[:, 0]
        loadings[:, done] = loading[:, :, 0]
    return rotations, loadings


def principal_axes(centred: Floats) -> tuple[Floats, Floats]:
    """Variances, largest first, and axes (features, components). Constant features give one axis of zeros."""
    rows, width = centred.shape
    squares, vectors = np.linalg.eigh(centred @ centred.T if rows < width else centred.T @ centred)
    kept = np.flatnonzero(squares > 1e-12 * squares[-1])[::-1]
    if not len(kept):
        return np.ones(1), np.zeros((width, 1))
    squares, vectors = squares[kept], vectors[:, kept]
    return squares / rows, centred.T @ vectors / np.sqrt(squares) if rows < width else vectors
