"""The classic ways to tell fruit from background, each on one grey picture."""

import cv2
import numpy as np

from datasets.segmentation.shapes import Mask, Plane, as_bytes

_RED_WINDOW = 1.0  # of the frame's longer side: the window must reach past the largest fruit
_RED_MARGIN = 0.04  # of the picture's range
_GROWTH_TOLERANCE = 0.2


def otsu(grey: Plane) -> Mask:
    shades = _shades(grey)
    level, _ = cv2.threshold(np.round(shades * 255).astype(np.uint8), 0, 1, cv2.THRESH_OTSU)
    return shades > (level + 0.5) / 255


def iterative(grey: Plane) -> Mask:
    """Ridler and Calvard: the threshold settles midway between the means of its two sides."""
    shades = _shades(grey)
    mask = shades > shades.mean()
    for _ in range(100):
        if not mask.any():
            break
        before, mask = mask, shades > (shades[mask].mean() + shades[~mask].mean()) / 2
        if (mask == before).all():
            break
    return mask


def adaptive(red: Plane) -> Mask:
    """Each pixel against the mean of its surroundings, which follows uneven light."""
    shades = _shades(red)
    side = int(_RED_WINDOW * max(red.shape)) | 1
    surroundings = cv2.blur(shades, (side, side), borderType=cv2.BORDER_REPLICATE)
    return shades > surroundings + _RED_MARGIN


def region_growing(grey: Plane) -> Mask:
    """The background grows inwards from the rim, over pixels of about its shade. What is left is fruit."""
    shades = _shades(grey)
    alike = np.abs(shades - np.median(_rim(shades))) < _GROWTH_TOLERANCE
    _, labels = cv2.connectedComponents(as_bytes(np.pad(alike, 1, constant_values=True)), connectivity=4)
    return (labels != labels[0, 0])[1:-1, 1:-1]


def _rim(plane: Plane) -> Plane:
    return np.concatenate([plane[0], plane[-1], plane[:, 0], plane[:, -1]])


def _shades(grey: Plane) -> Plane:
    """From 0 to 1, turned so that the background is the dark end. Mere noise is all 0."""
    smooth = np.asarray(cv2.GaussianBlur(grey, (3, 3), 0), np.float32)
    low, high = np.quantile(smooth, (0.002, 0.998))
    rim = _rim(smooth)
    if high - low <= 10 * np.median(np.abs(rim - np.roll(rim, 8))):
        return np.zeros_like(smooth)
    shades = np.clip((smooth - low) / (high - low), 0, 1).astype(np.float32)
    return 1 - shades if np.median(rim) > smooth.mean() else shades
