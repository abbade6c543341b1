"""Fits a fruit into a square, and takes a map on that square back to the fruit's box. Light."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from datasets.fruit import Crop
from mlmodels.accepts import Alignment
from mlmodels.shelf import Shelf

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

_FILL_WEIGHT = np.float32(1e-4)  # lets the fruit's mean stand in only where no usable pixel is near


class Square(NamedTuple):
    pixels: Floats  # pixel, band: those of `inside`, in reading order
    inside: Mask  # side, side


@dataclass(frozen=True)
class Frame:
    side: int
    enlarge: bool
    turnable: bool = True  # the fruit fits at any angle, so turning it changes no size

    def fit(self, crop: Crop, alignment: Alignment) -> Square:
        """Glare and missing pixels are filled in from the rest of the fruit."""
        rows, columns = self._window(crop.mask)
        inside = np.zeros((self.side, self.side), bool)
        pixels = alignment(crop.spectra()) if alignment.pick is None else crop.spectra(alignment.pick)
        usable = crop.usable[crop.mask]
        mean = (usable / np.float32(np.count_nonzero(usable))) @ pixels
        if inside[rows, columns].shape == crop.mask.shape:
            inside[rows, columns] = crop.mask
            pixels[~usable] = mean
            return Square(pixels, inside)
        down, across = self._resampling(crop.mask, rows, columns)
        cover = down @ crop.mask @ across.T
        inside[rows, columns] = kept = cover >= 0.5 * cover.max()
        # Each new pixel draws on a few old ones, so one sparse product resamples every band.
        shares = sparse.kron(sparse.csr_array(down), sparse.csr_array(across), "csr")
        shares = shares[np.flatnonzero(kept)][:, np.flatnonzero(crop.mask)]
        weights = shares @ usable.astype(np.float32)
        known = weights > _FILL_WEIGHT
        shares.data *= usable[shares.indices] * np.repeat(known / (weights + ~known), np.diff(shares.indptr))
        resampled = shares @ pixels
        resampled[~known] = mean
        return Square(resampled, inside)

    def restore(self, values: Floats, known: Mask, mask: Mask) -> Floats:
        """`values` (side, side) at the size of `mask`, from where they are `known`. NaN off the fruit."""
        rows, columns = self._window(mask)
        values, known = np.where(known, values, 0)[rows, columns], known[rows, columns]
        down, across = (_weights(*sizes) for sizes in zip(known.shape, mask.shape, strict=True))
        sums, weights = down @ values @ across.T, down @ known @ across.T
        restored = (sums + _FILL_WEIGHT * values[known].mean()) / (weights + _FILL_WEIGHT)
        return np.where(mask, restored, np.nan).astype(np.float32)

    def place(self, parts: Mask, mask: Mask) -> Mask:
        """Parts (part, height, width) of the box of `mask`, as they lie in the square."""
        rows, columns = self._window(mask)
        down, across = self._resampling(mask, rows, columns)
        placed = np.zeros((len(parts), self.side, self.side), bool)
        placed[:, rows, columns] = down @ parts @ across.T > 0.5 * (down @ mask @ across.T)
        return placed

    def _window(self, mask: Mask) -> tuple[slice, slice]:
        """Where the box lies in the square."""
        down, across = (np.abs(np.arange(size) - (size - 1) / 2) + 0.5 for size in mask.shape)
        span = 2 * np.sqrt((down[:, None] ** 2 + across**2)[mask].max()) if self.turnable else max(mask.shape)
        scale = self.side / span
        scale = scale if self.enlarge else min(scale, 1)
        height, width = (int(np.clip(round(size * scale), 1, self.side)) for size in mask.shape)
        top, left = (self.side - height) // 2, (self.side - width) // 2
        return slice(top, top + height), slice(left, left + width)

    @staticmethod
    def _resampling(mask: Mask, rows: slice, columns: slice) -> tuple[Floats, Floats]:
        height, width = mask.shape
        return _weights(height, rows.stop - rows.start), _weights(width, columns.stop - columns.start)


def _weights(old: int, new: int) -> Floats:
    """(new, old): linear interpolation, which widens into an average when it shrinks."""
    step = old / new
    distance = np.abs((np.arange(new)[:, None] + 0.5) * step - (np.arange(old) + 0.5))
    weights = np.maximum(0, 1 - distance / max(1, step))
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


class Squares:
    """Many fruit, of which only the one in use need be in memory."""

    def __init__(self, shelf: Shelf | None = None, rows: Sequence[int] = ()) -> None:
        self._shelf, self._rows = Shelf() if shelf is None else shelf, list(rows)

    def append(self, square: Square) -> None:
        self._rows.append(len(self._shelf))
        for part in square:
            self._shelf.append(part)

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Square]:
        return (Square(self._shelf[row], self._shelf[row + 1]) for row in self._rows)

    def __getitem__(self, chosen: NDArray[np.intp]) -> "Squares":
        return Squares(self._shelf, [self._rows[index] for index in chosen])
