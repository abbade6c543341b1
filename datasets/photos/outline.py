"""The one fruit in a photo: its outline where that is beyond doubt, and else the whole frame."""

import math
from collections.abc import Iterator
from functools import cached_property, partial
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
_SIDES = np.array([-1, 1, 3])[:, None, None]  # within, beyond and further out, in those steps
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
    edges = [edge for hull in hulls if (edge := _Edge(hull, lab)).step >= _LEAST_STEP]
    # Judging the backdrop costs the most, so it is done only for the edges that could win.
    by_step = sorted(edges, key=lambda edge: -edge.step)
    if (sharpest := next((edge.step for edge in by_step if edge.has_backdrop), None)) is None:
        return whole_frame(scan)
    by_area = sorted(edges, key=lambda edge: -cv2.contourArea(edge.hull))
    hull = next(one.hull for one in by_area if one.step >= _NEARLY_AS_SHARP * sharpest and one.has_backdrop)
    scale = np.array([scan.width / shown.shape[1], scan.height / shown.shape[0]])
    corners = (hull + 0.5) * scale - 0.5
    mask = np.zeros((scan.height, scan.width), np.uint8)
    cv2.fillPoly(mask, [corners.round().astype(np.int32)], 1)
    return fruit_from_mask(1, mask.view(bool))


def _lab(rgb: NDArray[Any]) -> NDArray[np.float32]:
    """Channel, row, column."""
    lab = np.ascontiguousarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab).transpose(2, 0, 1), np.float32)
    lab[0] *= np.float32(100 / 255)
    lab[1:] -= 128
    return lab


def _quantile(values: NDArray[np.float32], share: float) -> Any:
    """Along the last axis. On so few values, numpy's own takes several times as long."""
    ordered, place = np.sort(values), share * (values.shape[-1] - 1)
    return ordered[..., math.floor(place)] * (1 - place % 1) + ordered[..., math.ceil(place)] * (place % 1)


_median = partial(_quantile, share=0.5)


def _candidates(shown: NDArray[np.uint8], lab: NDArray[np.float32]) -> Iterator[Mask]:
    rim = np.concatenate([lab[:, 0], lab[:, -1], lab[..., 0], lab[..., -1]], axis=1)
    change = lab - _median(rim)[:, None, None]
    tint = np.hypot(change[1], change[2])
    shares = (1, 0.5) if tint.max() > _LEAST_STEP else (1, 0.5, 0.2)  # a radiograph fades towards its rim
    for plane in (tint, np.hypot(tint, change[0])):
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


class _Edge:
    """The colours (channel, point) to either side of a hull's outline."""

    def __init__(self, hull: NDArray[Any], lab: NDArray[np.float32]) -> None:
        self.hull, self._lab = hull, lab
        self.step = 0.0  # how sharply colour changes across most of the outline
        self._inside = np.zeros(lab.shape[1:], np.uint8)
        cv2.fillPoly(self._inside, [hull], 1)
        points = cv2.findContours(self._inside, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0][0][:, 0]
        last = np.array(lab.shape[:0:-1]) - 1
        free = points[((points > 0) & (points < last)).all(axis=1)]
        self._is_whole = len(free) == len(points)
        if len(free) / len(points) < 1 - _MOST_CUT_OFF:
            return
        outwards = free - points.mean(axis=0)
        outwards *= _ACROSS / np.linalg.norm(outwards, axis=1, keepdims=True).clip(1)
        places = (free + _SIDES * outwards).round().clip(0, last).astype(int)
        self._within, self._beyond, further = lab[:, places[..., 1], places[..., 0]].swapaxes(0, 1)
        step = float(_quantile(np.linalg.norm(self._beyond - self._within, axis=0), 0.15))
        if step >= _STEEPER * _median(np.linalg.norm(self._beyond - further, axis=0)):
            self.step = step

    @cached_property
    def has_backdrop(self) -> bool:
        """What lies around may instead be more fruit, around a rotten spot."""
        colours, inside = self._lab[:, ::3, ::3].reshape(3, -1), self._inside[::3, ::3].ravel() == 1
        around, own = colours.compress(~inside, axis=1), colours.compress(inside, axis=1)
        if not around.size or not own.size:
            return False
        usual, is_dull = _median(around), _median(np.hypot(*self._beyond[1:])) < _DULL
        if _median(np.hypot(*own[1:])) > 2 * _DULL:
            return bool(
                is_dull or _quantile(np.linalg.norm(around[1:] - usual[1:, None], axis=0), 0.9) < _PLAIN
            )
        # A highlight fades away into a halo, and a bone or a fold is seldom seen whole.
        halo = _median(self._beyond[0]) - usual[0]
        if not is_dull or halo > max(_PLAIN, 0.2 * _median(self._within[0] - self._beyond[0])):
            return False
        return bool(self._is_whole or _median(np.abs(around[0] - usual[0])) < _PLAIN / 2)
