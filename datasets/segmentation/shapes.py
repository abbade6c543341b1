"""Masks and their shapes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Plane = NDArray[np.float32]

_SMOOTH = 0.15  # of the radius: the deepest dent
_RECTANGULAR = 0.92  # the share of its tightest box that a shape fills; an ellipse fills 0.785


def as_bytes(mask: Mask) -> NDArray[np.uint8]:
    return np.ascontiguousarray(mask).view(np.uint8)


def quantile(values: NDArray[np.number], share: float) -> float:
    """Near enough, from a sample: numpy's own takes longer than most of the steps that need one."""
    ordered = np.sort(values[:: 1 + len(values) // 2048])
    return float(ordered[round(share * (len(ordered) - 1))])


@cache
def disc(radius: int) -> NDArray[np.uint8]:
    down, across = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return as_bytes(down**2 + across**2 <= radius * (radius + 0.5))


def eroded(mask: Mask, radius: int, *, beyond: bool = True) -> Mask:
    """`beyond` is what the mask is taken to be outside the frame."""
    return cv2.erode(as_bytes(mask), disc(radius), borderType=cv2.BORDER_CONSTANT, borderValue=beyond) > 0


def dilated(mask: Mask, radius: int) -> Mask:
    return cv2.dilate(as_bytes(mask), disc(radius)) > 0


def depth(mask: Mask) -> Plane:
    """Each pixel's distance from the outside."""
    distances = cv2.distanceTransform(as_bytes(np.pad(mask, 1)), cv2.DIST_L2, cv2.DIST_MASK_5)
    return np.asarray(distances[1:-1, 1:-1], np.float32)


class Dent(NamedTuple):
    tip: tuple[int, int]  # x, y in its blob's box
    openness: float  # about 0 for a slit, 1 for a right angle, and more for a shallow bay


@dataclass(frozen=True, eq=False)
class Blob:
    top: int
    left: int
    mask: Mask

    @property
    def window(self) -> tuple[slice, slice]:
        height, width = self.mask.shape
        return slice(self.top, self.top + height), slice(self.left, self.left + width)

    @cached_property
    def area(self) -> int:
        return int(np.count_nonzero(self.mask))

    @cached_property
    def _contours(self) -> list[NDArray[np.int32]]:
        contours, _ = cv2.findContours(as_bytes(self.mask), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        return [np.asarray(contour, np.int32) for contour in contours]

    @cached_property
    def filled(self) -> "Blob":
        solid = as_bytes(self.mask).copy()
        cv2.drawContours(solid, self._contours, -1, 1, cv2.FILLED)
        return self if np.count_nonzero(solid) == self.area else Blob(self.top, self.left, solid > 0)

    @cached_property
    def hull(self) -> "Blob":
        solid = as_bytes(self.mask).copy()
        cv2.fillConvexPoly(solid, cv2.convexHull(np.concatenate(self._contours)), 1)
        return Blob(self.top, self.left, solid > 0)

    @cached_property
    def radius(self) -> float:
        """Of the largest circle inside."""
        return float(depth(self.mask).max())

    @cached_property
    def notch(self) -> float:
        """The depth of the outline's deepest dent."""
        return float(depth(self.hull.mask)[~self.filled.mask].max(initial=0))

    def dents(self, share: float) -> list[Dent]:
        """Those deeper than this share of the radius."""
        inside_hull, found = depth(self.hull.mask), []
        for bay in blobs(self.hull.mask & ~self.filled.mask):
            depths = inside_hull[bay.window] * bay.mask
            row, column = np.unravel_index(depths.argmax(), depths.shape)
            if (deepest := float(depths.max())) > max(2, share * self.filled.radius):
                found.append(Dent((bay.left + int(column), bay.top + int(row)), bay.area / deepest**2))
        return found

    @property
    def is_smooth(self) -> bool:
        """As one plain fruit is, with no neck and no bite."""
        return self.notch <= max(2, _SMOOTH * self.radius)

    @property
    def solidity(self) -> float:
        return self.area / self.hull.area

    @cached_property
    def is_rectangular(self) -> bool:
        points = np.concatenate(self._contours)
        (_, _), (one, other), _ = cv2.minAreaRect(points)
        enclosed = sum(cv2.contourArea(contour) for contour in self._contours)
        return min(one, other) >= 4 and enclosed >= _RECTANGULAR * one * other

    def within(self, mask: Mask, least_area: int = 1) -> list["Blob"]:
        """The connected parts of a mask that is laid over this blob's box."""
        return [Blob(self.top + one.top, self.left + one.left, one.mask) for one in blobs(mask, least_area)]

    def on(self, shape: tuple[int, ...]) -> Mask:
        frame = np.zeros(shape, bool)
        frame[self.window] = self.mask
        return frame


def blobs(mask: Mask, least_area: int = 1) -> Iterator[Blob]:
    """The connected parts. Tracing their outlines gives their boxes sooner than OpenCV's statistics do."""
    contours, family = cv2.findContours(as_bytes(mask), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    _, labels = cv2.connectedComponents(as_bytes(mask))
    for index, contour in enumerate(contours):
        left, top, width, height = cv2.boundingRect(contour)
        if family[0, index, 3] < 0 and width * height >= least_area:  # else a hole, or too small
            column, row = contour.reshape(-1, 2)[0]
            blob = Blob(top, left, labels[top : top + height, left : left + width] == labels[row, column])
            if blob.area >= least_area:
                yield blob


def neighbours(found: list[Blob], reach: NDArray[np.float64]) -> Iterator[tuple[int, int]]:
    """Each blob's index, with that of each earlier one whose box lies within its reach."""
    edges = np.array([[side.start, side.stop] for one in found for side in one.window]).reshape(-1, 2, 2)
    for index, own in enumerate(edges):
        apart = np.maximum(edges[:index, :, 0] - own[:, 1], own[:, 0] - edges[:index, :, 1])
        for other in np.flatnonzero(apart.max(axis=1) <= reach[index]).tolist():
            yield index, other


def joined(one: Blob, other: Blob) -> Blob:
    top, left = min(one.top, other.top), min(one.left, other.left)
    bottom, right = (max(a.stop, b.stop) for a, b in zip(one.window, other.window, strict=True))
    first, second = (
        Blob(part.top - top, part.left - left, part.mask).on((bottom - top, right - left))
        for part in (one, other)
    )
    return Blob(top, left, first | second)
