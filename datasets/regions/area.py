"""A set of a scan's pixels, held as its box and a mask of that size."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from datasets.fruit import Box, fruit_from_mask, intersection, shared_pixels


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
            placed[shared.within(box)] = self.mask[shared.within(self.box)]
        return placed

    def meets(self, other: "Area") -> bool:
        return shared_pixels(self.box, self.mask, other.box, other.mask) > 0

    def without(self, other: "Area") -> "Area | None":
        return area_of(self.mask & ~other.within(self.box), self.box.top, self.box.left)


def area_of(mask: NDArray[np.bool_], top: int = 0, left: int = 0) -> Area | None:
    """Trimmed to its box, or None if it is empty. `top` and `left` place the mask in the scan."""
    if not mask.any():
        return None
    trimmed = fruit_from_mask(0, mask, top, left)
    return Area(trimmed.box, trimmed.mask)
