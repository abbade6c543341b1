"""The default way to tell fruit from background: by spectrum first, and by brightness where that is all."""

import cv2
import numpy as np
from numpy.typing import NDArray

from datasets.segmentation.background import Contrast, contrast
from datasets.segmentation.outlines import (
    made_whole,
    sharpest,
    trimmed,
    without_hard_shadow,
    without_tinted_shade,
)
from datasets.segmentation.shapes import Mask, blobs, eroded, quantile

_FAINTEST = 0.1  # of the scene's strong contrast
_FAINTEST_REFLECTANCE = 0.04
_FAINTEST_OF_BACKGROUND = 0.15
_LEAST_TINT, _SURE_TINT = 0.05, 0.11  # sines
_DEEPEST_SHADOW = 0.8  # the share of the light that it takes
_LEAST_TRAY = 0.15  # of the frame
_MOST_LAYERS = 2  # a plate, on a tray, on the belt


def foreground(planes: NDArray[np.float32], allowed: Mask, *, is_reflectance: bool) -> Mask:
    window = np.ix_(allowed.any(axis=1), allowed.any(axis=0))
    if not allowed.all() and allowed.any() and allowed[window].all():  # a crop, padded with zeros
        mask = np.zeros_like(allowed)
        mask[window] = foreground(
            planes[:, window[0], window[1]], allowed[window], is_reflectance=is_reflectance
        )
        if mask.any():
            return mask
    smooth = np.empty(planes.shape, np.float32)
    for plane, out in zip(planes, smooth, strict=True):
        cv2.GaussianBlur(plane, (3, 3), 0, dst=out)
    faintest = _FAINTEST_REFLECTANCE if is_reflectance else 0.0
    seen = contrast(smooth, np.ones_like(allowed))
    mask = _standing_out(seen, allowed, faintest)
    for _ in range(_MOST_LAYERS):
        inner = _on_a_tray(smooth, mask, allowed, faintest)
        if inner is None:
            break
        mask = inner
    return mask


def _standing_out(seen: Contrast, allowed: Mask, faintest: float) -> Mask:
    changed = allowed & seen.unusual & (seen.change > max(0.5 * faintest, 0.06 * seen.level))
    core = eroded(changed, 1)
    if not core.any():
        return core
    changes, tints = (plane[core] for plane in (seen.change, seen.tint))
    strong = quantile(changes, 0.8)
    if strong < max(faintest, _FAINTEST_OF_BACKGROUND * seen.level):
        return np.zeros_like(core)
    changed &= (seen.change > _FAINTEST * strong) | (
        (seen.change > 0.5 * _FAINTEST * strong) & (seen.tint > 2 * _SURE_TINT)
    )
    tint = quantile(tints[changes > 0.2 * strong], 0.85)
    if tint > max(_LEAST_TINT, 2 * seen.tint_noise):
        # Shadows, cups and rims are the background's own colour, lighter or darker.
        coloured = seen.tint > max(min(0.3 * tint, _SURE_TINT), 1.5 * seen.tint_noise)
        black = -seen.lift > max(_DEEPEST_SHADOW * seen.level, 0.5 * strong)
        mask = changed & (coloured | black | (seen.lift > max(0.45 * strong, 0.5 * seen.level)))
        mask = made_whole(without_tinted_shade(seen, mask, black), changed)
    elif np.median(seen.lift[core & (seen.change >= 0.8 * strong)]) > 0:
        mask = changed & (seen.lift > 0.15 * strong)
    else:
        # Without colour, only sharpness tells a fruit from its shadow.
        levels = (max(share * strong, 0.2 * seen.level) for share in (0.2, 0.35, 0.5, 0.65, 0.8))
        mask = sharpest((changed & (-seen.lift > level) for level in levels), seen.lift)
        mask = without_hard_shadow(mask, -seen.lift)
    return trimmed(seen, mask)


def _on_a_tray(planes: NDArray[np.float32], mask: Mask, allowed: Mask, faintest: float) -> Mask | None:
    """What lies on a tray or plate that was itself taken for fruit, or None where there is no such thing."""
    large = [blob.filled for blob in blobs(mask, mask.size // 20)]
    tray = max(large, key=lambda blob: blob.area, default=None)
    if tray is None or tray.area < _LEAST_TRAY * mask.size or tray.solidity < 0.9:
        return None
    region = eroded(tray.on(mask.shape), max(2, round(0.03 * tray.radius)))
    if np.count_nonzero(region) < 0.5 * tray.area or tray.radius < 8:
        return None
    # A fruit with a calyx or a rotten spot is also a disc that holds something. A plate is flat, and is
    # either grey under coloured things, or wider than the view and well covered.
    edge = region & ~eroded(region, 2)
    fills_the_view = np.concatenate([region[0], region[-1], region[:, 0], region[:, -1]]).mean() > 0.2
    if not (tray.is_rectangular or fills_the_view or _is_grey(np.median(planes[:, edge], axis=1), 0.15)):
        return None
    seen = contrast(planes, region)
    inner = _standing_out(seen, allowed & region, faintest)
    bare = region & ~inner
    share = np.count_nonzero(inner) / np.count_nonzero(region)
    if share < 0.01 or not bare.any() or mask[inner].mean() < 0.3:  # the last: gaps amid packed fruit
        return None
    if tray.is_rectangular:
        return inner
    low, middle, high = (quantile(planes.mean(axis=0)[bare], share) for share in (0.15, 0.5, 0.85))
    if high - low > 0.2 * middle or np.median(seen.tint[inner]) < 1.5 * _SURE_TINT:
        return None
    if inner[edge].mean() > 0.1 or any(
        blob.filled.solidity < 0.75 for blob in blobs(inner, int(inner.sum()) // 3)
    ):
        return None
    return inner if _is_grey(seen.spectrum, 0.08) or (share > 0.2 and fills_the_view) else None


def _is_grey(spectrum: NDArray[np.float32], tolerance: float) -> bool:
    return bool(spectrum.std() < tolerance * np.sqrt(np.mean(spectrum**2)))
