"""What a file marks, before anyone has said which mark means which class."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.problems import InputError
from datasets.regions.colours import Colour, colour_name, hex_of

MAX_MARKS = 255
MAX_MASK_PIXELS = 2**25
_STRIP_PIXELS = 2**18


@dataclass(frozen=True)
class Mark:
    """One of the things that a file tells apart, by whichever of these it has."""

    value: int | None = None
    colour: Colour | None = None
    name: str | None = None
    is_blank: bool = False  # transparent, without data, or outside every ENVI region

    def __str__(self) -> str:
        if self.is_blank or self.name:
            return self.name or "nothing"
        words = [] if self.value is None else [f"value {self.value}"]
        if self.colour and self.colour != (self.value,) * 3:
            words.append(f"{colour_name(self.colour)} {hex_of(self.colour)}")
        return ", ".join(words)

    @property
    def is_background(self) -> bool:
        if self.is_blank or self.name:
            return self.is_blank
        return self.colour == (0, 0, 0) if self.colour else self.value == 0


@dataclass(frozen=True, eq=False)
class Mask:
    file_name: str
    index: NDArray[np.uint8]  # the scan's height and width: each pixel's place in `marks`
    marks: list[Mark]
    is_noisy: bool = False  # its colours were smeared, so the marks' are estimates

    def counts(self) -> NDArray[np.intp]:
        count = len(self.marks)
        return np.sum(
            [np.bincount(self.index[rows].ravel(), minlength=count) for rows in strips(self.index.shape)], 0
        )


def strips(shape: tuple[int, ...]) -> list[slice]:
    """Runs of rows, so that no step needs a wide copy of a large mask."""
    step = max(1, _STRIP_PIXELS // shape[1])
    return [slice(top, min(top + step, shape[0])) for top in range(0, shape[0], step)]


def require_size(name: str, found: tuple[int, ...], height: int, width: int) -> None:
    if found[:2] != (height, width):
        advice = (
            "Its sides are swapped: turn or transpose it."
            if found[:2] == (width, height)
            else "A mask has the size of its whole scan. Check that it is this scan's, and was not resized."
        )
        raise InputError(
            "wrong_mask_size",
            f"{name} is {found[1]} wide and {found[0]} high, but the scan is {width} wide and {height} high. "
            + advice,
        )
    if height * width > MAX_MASK_PIXELS:
        raise InputError(
            "too_large", f"A mask has at most {MAX_MASK_PIXELS:,} pixels. Draw or send polygons instead."
        )


def mask_of_values(name: str, values: NDArray[Any]) -> Mask:
    """Whole numbers of the scan's height and width. NaN marks nothing."""
    found = np.empty(0)
    for rows in strips(values.shape):
        found = np.union1d(found, np.unique(values[rows]))
        known = found[~np.isnan(found)]
        if len(found) > MAX_MARKS or not np.isfinite(known).all() or (known != known.round()).any():
            raise InputError(
                "not_a_mask",
                f"{name} holds values from {known.min():g} to {known.max():g}, and a mask holds at most "
                f"{MAX_MARKS} different whole numbers. Threshold it, with one number for each class.",
            )
    index = np.empty(values.shape, np.uint8)
    for rows in strips(values.shape):
        index[rows] = np.searchsorted(found, values[rows])
    return Mask(name, index, [Mark(is_blank=True) if np.isnan(one) else Mark(int(one)) for one in found])
