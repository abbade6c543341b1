"""One fruit in one scan: where it lies, and its pixels."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Units = Literal["reflectance", "counts"]


@dataclass(frozen=True)
class Box:
    top: int
    left: int
    height: int
    width: int

    @property
    def rows(self) -> slice:
        return slice(self.top, self.top + self.height)

    @property
    def columns(self) -> slice:
        return slice(self.left, self.left + self.width)

    def within(self, whole: "Box") -> tuple[slice, slice]:
        """Its rows and columns in an array the size of `whole`."""
        inner = Box(self.top - whole.top, self.left - whole.left, self.height, self.width)
        return inner.rows, inner.columns


@dataclass(frozen=True, eq=False)
class Fruit:
    position: int  # from 1, in reading order; with a tray grid, the number of its cup
    box: Box
    mask: NDArray[np.bool_]  # height, width of the box


@dataclass(frozen=True, eq=False)
class Crop:
    """A fruit's calibrated pixels."""

    values: NDArray[np.float32]  # height, width, band; finite everywhere, and possibly a strided view
    mask: NDArray[np.bool_]  # on the fruit
    usable: NDArray[np.bool_]  # on the fruit, and neither saturated, glare nor missing; never empty
    wavelengths_nm: NDArray[np.float64] | None
    units: Units

    def spectra(self, bands: slice | NDArray[np.intp] = slice(None)) -> NDArray[np.float32]:
        """Pixel, band: a copy of the pixels on the fruit, in reading order."""
        return self.values[..., bands][self.mask]

    def mean_spectrum(self) -> NDArray[np.float32]:
        weights = self.usable.astype(np.float32) / np.float32(self.usable.sum())
        return np.einsum("hw,hwb->b", weights, self.values)


def intersection(a: Box, b: Box) -> Box | None:
    top, left = max(a.top, b.top), max(a.left, b.left)
    bottom, right = min(a.rows.stop, b.rows.stop), min(a.columns.stop, b.columns.stop)
    return Box(top, left, bottom - top, right - left) if bottom > top and right > left else None


def shared_pixels(a: Box, mask_a: NDArray[np.bool_], b: Box, mask_b: NDArray[np.bool_]) -> int:
    both = intersection(a, b)
    return int(np.count_nonzero(mask_a[both.within(a)] & mask_b[both.within(b)])) if both else 0


def overlap(a: Fruit, b: Fruit) -> float:
    """Intersection over union of two masks in the same scan."""
    if not (shared := shared_pixels(a.box, a.mask, b.box, b.mask)):
        return 0.0
    return float(shared / max(1, int(np.count_nonzero(a.mask) + np.count_nonzero(b.mask) - shared)))


def fruit_from_mask(position: int, mask: NDArray[np.bool_], top: int = 0, left: int = 0) -> Fruit:
    """Trims a mask that is not empty to its box. `top` and `left` place the mask in the scan."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    trimmed = mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
    return Fruit(position, Box(top + int(rows[0]), left + int(columns[0]), *trimmed.shape), trimmed)
