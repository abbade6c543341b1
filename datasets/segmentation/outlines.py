"""Moves a rough outline onto the fruit's edge."""

from collections.abc import Iterable

import cv2
import numpy as np

from datasets.segmentation.background import Contrast
from datasets.segmentation.shapes import Blob, Mask, Plane, blobs, depth, disc, eroded, quantile

_EDGE = 0.4  # an outline runs where the contrast has fallen to this share of that just inside
_CLEARLY_SHARPER = 1.3
_WIDEST_HALO = 0.35  # of the radius
_MOST_SHADE_TINT = 0.22
_PALEST_SHARE = 0.85  # of the fruit's darkness, that a shadow may have
_LEAST_AREA = 100


def without_tinted_shade(seen: Contrast, mask: Mask, black: Mask) -> Mask:
    """A fruit throws some of its colour into its own shadow. A round patch is a paler fruit, not a shadow."""
    for blob in blobs(mask, _LEAST_AREA):
        tint, lift = seen.tint[blob.window], seen.lift[blob.window]
        faint = tint < min(0.45 * quantile(tint[blob.mask], 0.5), _MOST_SHADE_TINT)
        for patch in blob.within(blob.mask & faint & (lift < 0.2 * seen.level) & ~black[blob.window], 8):
            if patch.area < _LEAST_AREA or patch.area > 5 * patch.radius**2:
                mask[patch.window] &= ~patch.mask
    return mask


def made_whole(coloured: Mask, changed: Mask) -> Mask:
    """A pale or mouldy side may have the background's colour. It belongs if it completes a smooth outline."""
    for blob in blobs(changed, _LEAST_AREA):
        part = Blob(blob.top, blob.left, coloured[blob.window] & blob.mask)
        if 0.3 * blob.area < part.area < 0.93 * blob.area and not part.is_smooth:
            outline = blob.filled.mask & (depth(blob.filled.mask) <= 3 + 0.08 * blob.filled.radius)
            if blob.filled.is_smooth and not blob.is_rectangular and part.mask[outline].mean() > 0.25:
                coloured[blob.window] |= blob.mask
    return coloured


def sharpest(masks: Iterable[Mask], plane: Plane) -> Mask:
    """Of ever tighter masks, the one whose outline runs along an edge. In doubt, the wider."""
    steepness = cv2.morphologyEx(plane, cv2.MORPH_GRADIENT, disc(1))
    best, record = np.zeros(plane.shape, bool), -1.0
    for mask in masks:
        outline = mask & ~eroded(mask, 1)
        # The lower quartile, so that one soft side counts against the whole outline.
        sharpness = quantile(steepness[outline], 0.25) if outline.any() else 0.0
        if sharpness > _CLEARLY_SHARPER * record:
            best, record = mask, sharpness
    return best


def without_hard_shadow(mask: Mask, darkness: Plane) -> Mask:
    """A small lamp casts a shadow as sharp as the fruit: a paler crescent beside a whole, smooth shape."""
    for blob in blobs(mask, _LEAST_AREA):
        dark = darkness[blob.window]
        pale, deep = (quantile(dark[blob.mask], share) for share in (0.08, 0.6))
        parts = blob.within(blob.mask & (dark > (pale + deep) / 2), blob.area // 2)
        if not parts or pale > _PALEST_SHARE * deep or not parts[0].filled.is_smooth:
            continue
        fruit = parts[0].filled
        own = Blob(fruit.top - blob.top, fruit.left - blob.left, fruit.mask).on(dark.shape)
        outline, near_the_edge = own & ~eroded(own, 1, beyond=False), depth(blob.mask) <= 2.5
        if 0.25 < near_the_edge[outline].mean() < 0.75:
            mask[blob.window] &= own | ~blob.mask
    return mask


def trimmed(seen: Contrast, mask: Mask) -> Mask:
    """Optics blur an edge outwards. Only the outline is trimmed, so a dark patch stays part of its fruit."""
    nearby = cv2.dilate(np.where(mask, seen.change, np.float32(0)), disc(2))
    mask = mask & (eroded(mask, 2) | (seen.change > _EDGE * nearby))
    # A bright fruit also lights up what lies around it: all round, unlike its own shaded side.
    for blob in blobs(mask, _LEAST_AREA):
        window = tuple(slice(max(0, side.start - 3), side.stop + 3) for side in blob.window)
        lift, change = seen.lift[window], seen.change[window]
        own = Blob(blob.top - window[0].start, blob.left - window[1].start, blob.mask).on(lift.shape)
        bright, outline = quantile(lift[own], 0.75), own & ~eroded(own, 1)
        if bright > seen.level and outline.any() and np.mean(lift[outline] < 0.25 * bright) > 0.6:
            core = own & (depth(own) > _WIDEST_HALO * blob.radius)
            kept = (core | (own & (change > share * bright)) for share in (0, 0.15, 0.25, 0.35))
            mask[window] &= ~own | sharpest(kept, change)
    return mask
