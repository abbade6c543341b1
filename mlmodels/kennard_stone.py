"""Picks the samples that span a set: Kennard and Stone (1969), and SPXY (Galvão et al., 2005). Light."""

import numpy as np
from numpy.typing import NDArray

_BLOCK_ROWS = 256


class _Space:
    """Euclidean distances, scaled so that the largest is 1. The full matrix is never held."""

    def __init__(self, points: NDArray[np.floating]) -> None:
        self.points = points - points.mean(axis=0, dtype=np.float64)
        self.lengths = np.square(self.points).sum(axis=1)
        self.scale = 1.0
        self.scale = max(self.distances(rows).max() for rows in _blocks(len(points))) or 1.0

    def distances(self, rows: slice) -> NDArray[np.float64]:
        squares = self.lengths[rows, None] + self.lengths - 2 * self.points[rows] @ self.points.T
        return np.sqrt(np.maximum(squares, 0)) / self.scale


def spanning(
    spectra: NDArray[np.floating], values: NDArray[np.floating] | None, count: int, picked: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """`picked`, grown to `count` by taking each time the sample farthest from all those already in it.

    With `values`, distance in the target counts as much as distance between spectra, which is SPXY.
    """
    spaces = [_Space(spectra)] if values is None else [_Space(spectra), _Space(values[:, None])]

    def distances(rows: slice) -> NDArray[np.float64]:
        return np.sum([space.distances(rows) for space in spaces], axis=0)

    picked = picked.copy()
    if not picked.any():  # one end of the farthest pair; the other end is the next pick
        picked[np.concatenate([distances(rows).max(axis=1) for rows in _blocks(len(picked))]).argmax()] = True
    gaps = np.full(len(picked), np.inf)
    for row in np.flatnonzero(picked):
        gaps = np.minimum(gaps, distances(slice(row, row + 1))[0])
    for _ in range(min(count, len(picked)) - picked.sum()):
        row = np.where(picked, -1, gaps).argmax()
        picked[row] = True
        gaps = np.minimum(gaps, distances(slice(row, row + 1))[0])
    return picked


def _blocks(rows: int) -> list[slice]:
    return [slice(start, start + _BLOCK_ROWS) for start in range(0, rows, _BLOCK_ROWS)]
