"""From each pixel's probabilities to a fruit's class map, in which glare, edges and specks are no damage."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from mlmodels.pixelwise.surface import Floats, Mask, Regions

OFF_THE_FRUIT = -1

# As shares of the side of a square with the fruit's area.
_RIM, _HALO, _BLUR, _SPECK = 0.025, 0.03, 0.004, 0.05
_LEAST_BLUR, _SMALLEST_SPECK = 0.8, 4  # in pixels
_LEAST_TRUSTED = 0.25  # a fruit that would lose more than this to its rim and halos keeps them
_WIDE, _DOUBT = 0.4, 0.02
_FAINT = np.float32(1e-4)


@dataclass(frozen=True, eq=False)
class ClassMap:
    probabilities: Floats  # class, height, width
    mask: Mask

    @cached_property
    def classes(self) -> NDArray[np.int8]:
        """Each pixel's place among the classes."""
        best, classes = self.probabilities[0], np.zeros(self.mask.shape, np.int8)
        for index, plane in enumerate(self.probabilities[1:], 1):  # argmax is slow along a short first axis
            classes[plane > best] = index
            best = np.maximum(best, plane)
        classes[~self.mask] = OFF_THE_FRUIT
        return classes

    @cached_property
    def shares(self) -> NDArray[np.float64]:
        counts = np.array(
            [np.count_nonzero(self.classes == index) for index in range(len(self.probabilities))]
        )
        return counts / np.count_nonzero(self.mask)

    def against(self, regions: Regions, names: Sequence[str]) -> dict[str, dict[str, int]]:
        """The marked pixels, counted by their class and then by their answer."""
        counts = {
            name: np.bincount(self.classes[region], minlength=len(names)) for name, region in regions.items()
        }
        return {name: dict(zip(names, row.tolist(), strict=True)) for name, row in counts.items()}

    def share_of(self, chosen: Mask) -> float:
        return float(self.shares[chosen].sum())

    def by_extent(self, widespread: Mask, harmless: Mask) -> "ClassMap":
        """Frost and a faint bruise are alike in a pixel, but one covers the fruit and the other a spot."""
        if not widespread.any():
            return self
        doubted = ~widespread & ~harmless if self.share_of(~harmless) > _WIDE else widespread
        planes = self.probabilities * np.where(doubted, _DOUBT, 1).astype(np.float32)[:, None, None]
        return ClassMap(planes / planes.sum(0).clip(1e-30), self.mask)

    def cleaned(self, usable: Mask, harmless: Mask, sound: int | None) -> "ClassMap":
        """Glare, its halo and the rim, where fruit and background mix, take their classes from further in."""
        size = float(np.sqrt(np.count_nonzero(self.mask)))
        trusted = usable
        if sound is not None:
            inner = _beyond(~self.mask, _RIM * size, edge=True) & _beyond(self.mask & ~usable, _HALO * size)
            trusted = inner if inner.sum() >= _LEAST_TRUSTED * size**2 else usable
        smooth = ClassMap(_smoothed(self.probabilities, trusted, max(_LEAST_BLUR, _BLUR * size)), self.mask)
        if sound is None:
            return smooth
        damage = np.isin(smooth.classes, np.flatnonzero(~harmless))
        count, numbered = cv2.connectedComponents(damage.astype(np.uint8))
        spots = np.asarray(numbered, np.int32)
        # A spot counts by what was seen of it, and not by what was filled in around it.
        seen = np.bincount(spots[damage & trusted], minlength=count)
        specks = damage & (seen < max(_SMALLEST_SPECK, (_SPECK * size) ** 2))[spots]
        smooth.probabilities[:, specks] *= 0.25
        smooth.probabilities[sound, specks] += 0.75
        return ClassMap(smooth.probabilities, self.mask)


def _beyond(area: Mask, distance: float, *, edge: bool = False) -> Mask:
    """The pixels that are further than this from `area`, and with `edge` from the box's edge too."""
    if not edge and not area.any():
        return ~area
    rest = np.pad(~area, 1, constant_values=not edge).astype(np.uint8)
    return cv2.distanceTransform(rest, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)[1:-1, 1:-1] > max(1, distance)


def _smoothed(planes: Floats, trusted: Mask, blur: float) -> Floats:
    """A mean of the trusted pixels near each one, or failing that of those in a wide window, or of all."""
    near = (2 * int(3 * blur) + 1,) * 2
    wide = (int(np.sqrt(trusted.sum()) / 3) | 1,) * 2
    sums = planes * trusted
    for plane in sums:
        far = cv2.blur(plane, wide, borderType=cv2.BORDER_CONSTANT) + _FAINT * plane.mean()
        plane[...] = cv2.GaussianBlur(plane, near, blur, borderType=cv2.BORDER_CONSTANT) + _FAINT * far
    return np.asarray(sums / sums.sum(0), np.float32)
