"""Cuts touching fruit apart at their necks, and leaves long or creased fruit whole."""

import math
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray

from datasets.segmentation.shapes import (
    Blob,
    Mask,
    Plane,
    as_bytes,
    blobs,
    depth,
    dilated,
    disc,
    eroded,
    joined,
    neighbours,
)

_NECK = 0.84  # a neck is at most this share of the width of the smaller fruit beside it
_STALK = 0.3  # of the largest radius in a cluster: anything thinner is a stalk or a leaf
_WORKING_RADIUS = 24  # larger fruit are cut on a coarser grid
_SEAM = 0.88  # of the brightness on either side
_CREASE = 0.3  # of a half's radius


def split(blob: Blob, brightness: Plane) -> list[Blob]:
    """Holes are spots on a fruit, or gaps amid several. Round ones are gaps only if nothing else cuts."""
    parts = [piece for part in _cut(blob, round_gaps=False) for piece in _cut(part, round_gaps=True)]
    parts = [piece for part in parts for piece in _cut_between_dents(part.filled)]
    return [piece for part in parts for piece in _cut_at_seams(part, brightness[part.window])]


def _cut(blob: Blob, *, round_gaps: bool) -> list[Blob]:
    if blob.is_smooth:
        return [blob]
    holes = blobs(blob.filled.mask & ~blob.mask, least_area=2)
    gaps = [hole for hole in holes if round_gaps or hole.solidity < 0.9]
    if round_gaps and not gaps:
        return [blob]
    while True:
        mask = blob.filled.mask.copy()
        for gap in gaps:
            mask[gap.window] &= ~gap.mask
        labels = _basins(mask)
        between = [gap for gap in gaps if _fruit_around(gap, labels) >= 3]  # two fruit enclose nothing
        if len(between) == len(gaps):
            break
        gaps = between
    return _parts(blob, labels)


def _cut_between_dents(blob: Blob, cuts_left: int = 3) -> list[Blob]:
    """Long fruit that lie side by side have no neck, but a deep wedge at each end of where they meet."""
    if not cuts_left or blob.is_smooth or blob.solidity > 0.95:
        return [blob]
    tips = [dent.tip for dent in blob.dents(0.35) if 0.3 < dent.openness < 2]
    for ends in sorted(combinations(tips[:6], 2), key=lambda pair: math.dist(*pair)):
        divided = as_bytes(blob.mask).copy()
        cv2.line(divided, *ends, 0, lineType=cv2.LINE_4)
        sides = blob.within(divided > 0, least_area=blob.area // 12)
        if len(sides) == 2 and any(side.solidity > 0.92 and side.is_smooth for side in sides):
            parts = [part for side in sides for part in _cut_between_dents(side, cuts_left - 1)]
            if all(part.solidity > 0.9 and part.radius > 0.45 * blob.radius for part in parts):
                return parts
    return [blob]


def _cut_at_seams(blob: Blob, brightness: Plane) -> list[Blob]:
    """A heap has no necks, but dark seams. The cut stands only if it gives several fruit-like shapes."""
    whole = blob.filled
    if blob.is_smooth or len(_without_stalks(whole).dents(0.17)) < 2:
        return [blob]
    around = cv2.morphologyEx(brightness, cv2.MORPH_CLOSE, disc(int(np.clip(0.35 * whole.radius, 2, 12))))
    tops = _basins(whole.mask & (brightness > _SEAM * around))
    areas = np.bincount(_flooded(brightness, tops, whole.mask).ravel())
    tops[areas[tops] < 0.3 * areas[1:].max(initial=0)] = 0
    parts = mend_creases(_parts(whole, _flooded(brightness, tops, whole.mask)))
    plump = sum(part.area for part in parts if part.solidity > 0.8 and part.area < 7 * part.radius**2)
    needed = 0.3 if len(whole.dents(0.25)) >= 4 else 0.75  # no one fruit has four deep dents
    convincing = plump > needed * whole.area and max(part.area for part in parts) < 0.65 * whole.area
    return parts if convincing else [blob]


def _without_stalks(blob: Blob) -> Blob:
    reach = int(min(0.25 * blob.radius, 16))
    return Blob(blob.top, blob.left, dilated(eroded(blob.mask, reach, beyond=False), reach))


def _parts(blob: Blob, labels: NDArray[np.int32]) -> list[Blob]:
    parts = (blob.within((labels == label) & blob.mask) for label in range(1, labels.max() + 1))
    return [max(found, key=lambda part: part.area) for found in parts if found]


def _fruit_around(gap: Blob, labels: NDArray[np.int32]) -> int:
    rows, columns = (slice(side.start - 1, side.stop + 1) for side in gap.window)
    return int(np.count_nonzero(np.unique(labels[rows, columns][dilated(np.pad(gap.mask, 1), 1)])))


def _basins(mask: Mask) -> NDArray[np.int32]:
    """A watershed of the depth, from each summit that a real neck parts from every higher one."""
    from skimage.measure import label
    from skimage.morphology import local_maxima, reconstruction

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
    return _flooded(depths, markers, mask)


def _flooded(heights: Plane, markers: NDArray[np.int32], mask: Mask) -> NDArray[np.int32]:
    from skimage.segmentation import watershed

    return watershed(-heights, markers, mask=mask)


def mend_creases(found: list[Blob]) -> list[Blob]:
    """Joins two parts that a thin dark line divides, where together they have one smooth outline."""
    mended = dict(enumerate(found))
    for index, other in neighbours(found, np.array([2 + _CREASE * one.radius for one in found])):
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
