"""A set of a scan's pixels, held as its box and a mask of that size."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from datasets.fruit import Box


@dataclass(frozen=True, eq=False)
class Area:
    box: Box
    mask: NDArray[np.bool_]  # height, width of the box; never empty

    @property
    def pixels(self) -> int:
        return int(np.count_nonzero(self.mask))

    def within(self, box: Box) -> NDArray[np.bool_]:
        """A new mask the size of `box`."""
        placed = np.zeros((box.height, box.width), bool)
        if shared := intersection(self.box, box):
            placed[_slices(shared, box)] = self.mask[_slices(shared, self.box)]
        return placed

    def meets(self, other: "Area") -> bool:
        shared = intersection(self.box, other.box)
        return bool(
            shared and (self.mask[_slices(shared, self.box)] & other.mask[_slices(shared, other.box)]).any()
        )

    def without(self, other: "Area") -> "Area | None":
        return area_of(self.mask & ~other.within(self.box), self.box.top, self.box.left)


def area_of(mask: NDArray[np.bool_], top: int = 0, left: int = 0) -> Area | None:
    """Trimmed to its box, or None if it is empty. `top` and `left` place the mask in the scan."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not len(rows):
        return None
    trimmed = np.ascontiguousarray(mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1])
    return Area(Box(top + int(rows[0]), left + int(columns[0]), *trimmed.shape), trimmed)


def intersection(a: Box, b: Box) -> Box | None:
    top, left = max(a.top, b.top), max(a.left, b.left)
    bottom, right = min(a.rows.stop, b.rows.stop), min(a.columns.stop, b.columns.stop)
    return Box(top, left, bottom - top, right - left) if bottom > top and right > left else None


def _slices(part: Box, whole: Box) -> tuple[slice, slice]:
    inner = Box(part.top - whole.top, part.left - whole.left, part.height, part.width)
    return inner.rows, inner.columns
