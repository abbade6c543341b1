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

    def mean_spectrum(self) -> NDArray[np.float32]:
        weights = self.usable.astype(np.float32) / np.float32(self.usable.sum())
        return np.einsum("hw,hwb->b", weights, self.values)
