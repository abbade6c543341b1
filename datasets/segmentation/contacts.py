"""Where one fruit leans over another, the straight cut between them is bent onto the nearer one's edge."""

import numpy as np
from numpy.typing import NDArray

from datasets.segmentation.shapes import Blob, dilated, joined, neighbours

_SHORTEST = 8  # pixels of contact
_BULGES = np.linspace(-0.7, 0.7, 29)  # of half the contact's length
_ALONG = np.linspace(-0.75, 0.75, 24)
_CLEAR_EDGE = 1.5  # times the step across a typical arc


def bent_to_edges(parts: list[Blob], planes: NDArray[np.float32]) -> list[Blob]:
    parts = list(parts)
    for i, j in neighbours(parts, np.zeros(len(parts))):
        parts[i], parts[j] = _bent(parts[i], parts[j], planes) or (parts[i], parts[j])
    return parts


def _bent(one: Blob, other: Blob, planes: NDArray[np.float32]) -> tuple[Blob, Blob] | None:
    """Places are complex numbers: row + column × i."""
    pair = joined(one, other)
    first = Blob(one.top - pair.top, one.left - pair.left, one.mask).on(pair.mask.shape)
    second = pair.mask & ~first
    contact = np.argwhere((dilated(first, 1) & second) | (dilated(second, 1) & first)) @ (1, 1j)
    if len(contact) < 2 * _SHORTEST:
        return None
    start = contact[np.abs(contact - contact.mean()).argmax()]
    end = contact[np.abs(contact - start).argmax()]
    middle, half = (start + end) / 2, (end - start) / 2
    # Across the cut, from the first fruit to the second.
    turn = 1j if ((np.argwhere(second).mean(axis=0) @ (1, 1j) - middle) / half).imag > 0 else -1j

    arcs = middle + half * (_ALONG + turn * _BULGES[:, None] * (1 - _ALONG**2))
    before, after = (_spectra_at(arcs + side * turn * half / abs(half), pair, planes) for side in (-1, 1))
    steps = np.quantile(np.linalg.norm(after - before, axis=0), 0.2, axis=1)  # a spot is no edge
    if steps.max() <= _CLEAR_EDGE * np.median(steps):
        return None

    rows, columns = np.indices(first.shape)
    places = (rows + 1j * columns - middle) / half
    across, height = (places / turn).real, 1 - places.real**2
    near = (height > 0) & (np.abs(across) < _BULGES[-1] * height + 0.1)
    first = pair.mask & np.where(near, across < _BULGES[steps.argmax()] * height, first)
    found = [pair.within(mask) for mask in (first, pair.mask & ~first)]
    if not all(found):
        return None
    one, other = (max(blobs, key=lambda blob: blob.area) for blobs in found)
    return one, other


def _spectra_at(places: NDArray[np.number], pair: Blob, planes: NDArray[np.float32]) -> NDArray[np.float32]:
    rows, columns = (
        np.clip(np.round(part), 0, side - 1).astype(np.intp)
        for part, side in zip((places.real, places.imag), pair.mask.shape, strict=True)
    )
    return planes[:, pair.top + rows, pair.left + columns]
