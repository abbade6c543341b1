"""The one fruit in a photo: its outline where that is beyond doubt, and else the whole frame."""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from datasets.fruit import Box, Fruit, fruit_from_mask
from datasets.scans import Scan
from datasets.segmentation import thresholds
from datasets.segmentation.shapes import Mask, as_bytes, disc

_SIDE = 192
_LEAST_AREA = 0.02  # of the frame
_LEAST_SOLIDITY = 0.85
_MOST_ELSEWHERE = 0.25  # of the fruit's area, in any other thing that stands out as much
_MOST_CUT_OFF = 0.35  # of the outline, along the frame's edge
_ACROSS = 3  # pixels to either side of the outline
_LEAST_STEP = 4.0  # in CIELAB, across the outline's faintest stretches
_STEEPER = 2.0  # times the change just beyond it
_DULL = 14.0  # CIELAB chroma
_PLAIN = 5.0  # the spread of a backdrop's colour
_NEARLY_AS_SHARP = 0.6


def whole_frame(scan: Scan) -> Fruit:
    return Fruit(1, Box(0, 0, scan.height, scan.width), np.ones((scan.height, scan.width), bool))


def lone_fruit(scan: Scan) -> Fruit:
    """A fruit is taken to be convex, so that a dark or mouldy patch at its edge stays part of it."""
    shown = scan.preview(_SIDE)
    if min(shown.shape[:2]) < 8 * _ACROSS:
        return whole_frame(scan)
    lab = _lab(cv2.GaussianBlur(shown, (3, 3), 0))
    hulls = [hull for mask in _candidates(shown, lab) if (hull := _dominant_shape(mask)) is not None]
    judged = [(step, hull) for hull in hulls if (step := _edge_step(hull, lab)) >= _LEAST_STEP]
    if not judged:
        return whole_frame(scan)
    sharpest = max(step for step, _ in judged)
    hull = max((hull for step, hull in judged if step >= _NEARLY_AS_SHARP * sharpest), key=cv2.contourArea)
    scale = np.array([scan.width / shown.shape[1], scan.height / shown.shape[0]])
    corners = (hull + 0.5) * scale - 0.5
    mask = np.zeros((scan.height, scan.width), np.uint8)
    cv2.fillPoly(mask, [corners.round().astype(np.int32)], 1)
    return fruit_from_mask(1, mask.view(bool))


def _lab(rgb: NDArray[Any]) -> NDArray[np.float32]:
    lab = cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab).astype(np.float32)
    return (lab - np.array([0, 128, 128], np.float32)) * np.array([100 / 255, 1, 1], np.float32)


def _candidates(shown: NDArray[np.uint8], lab: NDArray[np.float32]) -> Iterator[Mask]:
    rim = np.concatenate([lab[0], lab[-1], lab[:, 0], lab[:, -1]])
    change = lab - np.median(rim, axis=0)
    tint = np.hypot(change[..., 1], change[..., 2])
    shares = (1, 0.5) if tint.max() > _LEAST_STEP else (1, 0.5, 0.2)  # a radiograph fades towards its rim
    for plane in (tint, np.hypot(tint, change[..., 0])):
        if plane.max() > _LEAST_STEP:
            shades = (plane * (255 / plane.max())).astype(np.uint8)
            level, _ = cv2.threshold(shades, 0, 1, cv2.THRESH_OTSU)
            yield from (shades > share * level for share in shares)
    yield thresholds.adaptive(shown[..., 0].astype(np.float32))


def _dominant_shape(mask: Mask) -> NDArray[Any] | None:
    """The hull of the one compact thing in the mask."""
    opened = cv2.morphologyEx(as_bytes(mask), cv2.MORPH_OPEN, disc(3))
    contours, _ = cv2.findContours(opened, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    areas = [cv2.contourArea(one) for one in contours]
    largest, second, *_ = sorted([*areas, 0, 0], reverse=True)
    if largest < _LEAST_AREA * mask.size or second > _MOST_ELSEWHERE * largest:
        return None
    hull = cv2.convexHull(contours[areas.index(largest)])
    return hull[:, 0] if largest >= _LEAST_SOLIDITY * cv2.contourArea(hull) else None


def _edge_step(hull: NDArray[Any], lab: NDArray[np.float32]) -> float:
    """How sharply colour changes across most of the outline. It is 0 where what lies around is no backdrop,
    but may be more fruit, around a rotten spot."""
    height, width = lab.shape[:2]
    inside = np.zeros((height, width), np.uint8)
    cv2.fillPoly(inside, [hull], 1)
    points = cv2.findContours(inside, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0][0][:, 0]
    free = ((points > 0) & (points < (width - 1, height - 1))).all(axis=1)
    if free.mean() < 1 - _MOST_CUT_OFF:
        return 0.0
    outwards = points[free] - points.mean(axis=0)
    outwards *= _ACROSS / np.linalg.norm(outwards, axis=1, keepdims=True).clip(1)
    within, beyond, further = (
        lab[
            tuple(
                (points[free] + side * outwards).round().clip(0, (width - 1, height - 1)).astype(int).T[::-1]
            )
        ]
        for side in (-1, 1, 3)
    )
    around, own = lab[::3, ::3][inside[::3, ::3] == 0], lab[::3, ::3][inside[::3, ::3] == 1]
    if not len(around) or not len(own):
        return 0.0
    is_dull = np.median(np.hypot(*beyond[:, 1:].T)) < _DULL
    is_plain = (
        np.quantile(np.linalg.norm(around[:, 1:] - np.median(around[:, 1:], axis=0), axis=1), 0.9) < _PLAIN
    )
    is_plain_shade = np.median(np.abs(around[:, 0] - np.median(around[:, 0]))) < _PLAIN / 2
    is_colourful = np.median(np.hypot(*own[:, 1:].T)) > 2 * _DULL
    if not is_dull and not (is_plain and is_colourful):
        return 0.0
    steps, slopes = (np.linalg.norm(beyond - other, axis=1) for other in (within, further))
    step = float(np.quantile(steps, 0.15))
    # A highlight fades away into a halo, and a bone or a fold is seldom seen whole.
    halo = np.median(beyond[:, 0]) - np.median(around[:, 0])
    if not is_colourful and halo > max(_PLAIN, 0.2 * np.median(within[:, 0] - beyond[:, 0])):
        return 0.0
    if step < _STEEPER * np.median(slopes) or (not is_colourful and not is_plain_shade and not free.all()):
        return 0.0
    return step
