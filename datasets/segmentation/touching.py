"""Cuts touching fruit apart at their necks, and leaves long or creased fruit whole."""

import numpy as np
from numpy.typing import NDArray

from datasets.segmentation.shapes import Blob, Mask, blobs, depth, dilated, eroded, joined

_NECK = 0.84  # a neck is at most this share of the width of the smaller fruit beside it
_SMOOTH = 0.15  # of its radius: the deepest dent in the outline of one plain fruit
_STALK = 0.3  # of the largest radius in a cluster: anything thinner is a stalk or a leaf
_WORKING_RADIUS = 24  # larger fruit are cut on a coarser grid
_CREASE = 0.3  # of a half's radius


def split(blob: Blob) -> list[Blob]:
    if blob.notch <= max(2, _SMOOTH * blob.radius):
        return [blob.filled]
    # The gap amid touching fruit is a hole with hollow sides that borders three or more. Others are spots.
    gaps = [
        hole
        for hole in blobs(blob.filled.mask & ~blob.mask, least_area=3)
        if hole.solidity < 0.9 or hole.area < 0.15 * blob.radius**2
    ]
    while True:
        mask = blob.filled.mask.copy()
        for gap in gaps:
            mask[gap.window] &= ~gap.mask
        labels = _basins(mask)
        between = [gap for gap in gaps if _neighbours(gap, labels) >= 3]
        if len(between) == len(gaps):
            break
        gaps = between
    parts = (blob.within(labels == label) for label in range(1, labels.max() + 1))
    return [max(found, key=lambda part: part.area).filled for found in parts if found]


def _neighbours(gap: Blob, labels: NDArray[np.int32]) -> int:
    rows, columns = (slice(side.start - 1, side.stop + 1) for side in gap.window)
    return np.count_nonzero(np.unique(labels[rows, columns][dilated(np.pad(gap.mask, 1), 1)]))


def _basins(mask: Mask) -> NDArray[np.int32]:
    """A watershed of the depth, from each summit that a real neck parts from every higher one."""
    from skimage.measure import label
    from skimage.morphology import local_maxima, reconstruction
    from skimage.segmentation import watershed

    depths = depth(mask)
    step = max(1, int(depths.max() / _WORKING_RADIUS))
    coarse = np.pad(depths[::step, ::step], 1)
    heights = np.log(coarse + step)  # one pixel more, so that a ragged outline makes no neck
    summits = local_maxima(reconstruction(heights + np.log(_NECK), heights))
    summits &= coarse >= max(1.5, _STALK * _NECK * depths.max())
    seeds, count = label(summits[1:-1, 1:-1], return_num=True)
    if count < 2:
        return mask.astype(np.int32)
    markers = np.zeros(mask.shape, np.int32)
    markers[::step, ::step] = seeds
    return watershed(-depths, markers, mask=mask)


def mend_creases(found: list[Blob]) -> list[Blob]:
    """Joins two parts that a thin dark line divides, where together they have one smooth outline."""
    edges = np.array([[side.start, side.stop] for one in found for side in one.window]).reshape(-1, 2, 2)
    reach = np.array([2 + _CREASE * one.radius for one in found])
    mended = dict(enumerate(found))
    for index in range(len(found)):
        apart = np.maximum(edges[:, :, 0] - edges[index, :, 1], edges[index, :, 0] - edges[:, :, 1])
        for other in np.flatnonzero(apart.max(axis=1)[:index] <= reach[index]):
            if other in mended and (whole := _as_one(mended[index], mended[other])):
                mended[index] = whole
                del mended[other]
    return list(mended.values())


def _as_one(one: Blob, other: Blob) -> Blob | None:
    pair = joined(one, other)
    if pair.solidity < 0.75:
        return None
    reach = round(1 + _CREASE * max(one.radius, other.radius))
    closed = eroded(dilated(np.pad(pair.mask, reach), reach), reach, beyond=False)[reach:-reach, reach:-reach]
    parts = pair.within(closed | pair.mask)
    if len(parts) > 1:
        return None
    whole = parts[0].filled
    return whole if whole.solidity > 0.96 and whole.notch <= max(2, 0.25 * whole.radius) else None
