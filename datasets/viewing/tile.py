"""Square pieces of a scan. At each level, a tile covers twice the side at half the resolution."""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from datasets.fruit import Box
from datasets.problems import InputError

TILE_SIDE = 256


@dataclass(frozen=True)
class Tile:
    box: Box
    step: int  # one pixel in this many is shown, down and across

    @classmethod
    def at(cls, level: int, row: int, column: int, height: int, width: int) -> "Tile":
        side = TILE_SIDE << level
        top, left = row * side, column * side
        if top >= height or left >= width:
            raise InputError("no_such_tile", f"That lies outside the scan of {width} × {height} pixels.")
        return cls(Box(top, left, min(side, height - top), min(side, width - left)), 1 << level)

    @property
    def rows(self) -> range:
        return self._middles(self.box.top, self.box.height)

    @property
    def columns(self) -> range:
        return self._middles(self.box.left, self.box.width)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    def _middles(self, start: int, size: int) -> range:
        return range(start + min(self.step, size) // 2, start + size, self.step)

    def over(self, box: Box) -> tuple[tuple[NDArray[np.intp], ...], tuple[NDArray[np.intp], ...]] | None:
        """The pixels that it shows of `box`: as an index into the tile, and as one into the box."""
        rows, columns = np.array(self.rows) - box.top, np.array(self.columns) - box.left
        down = np.flatnonzero((rows >= 0) & (rows < box.height))
        across = np.flatnonzero((columns >= 0) & (columns < box.width))
        if not len(down) or not len(across):
            return None
        return np.ix_(down, across), np.ix_(rows[down], columns[across])


def png_of(pixels: NDArray[Any]) -> bytes:
    """Grey for one plane, colour for three, and with transparency for four."""
    buffer = io.BytesIO()
    Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels).save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()
