"""Keeps arrays for later, in memory at first and on disk once they outgrow it. Light."""

import tempfile
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.limits import MIB

MEMORY_BYTES = 256 * MIB


class Shelf:
    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(MEMORY_BYTES, prefix="brixel-")  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._places: list[tuple[int, tuple[int, ...], np.dtype[Any]]] = []

    def append(self, array: NDArray[Any]) -> None:
        self._places.append((self._file.seek(0, 2), array.shape, array.dtype))
        self._file.write(np.ascontiguousarray(array).data)

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: int) -> NDArray[Any]:
        return self.stack([index])[0]

    def stack(self, indices: Sequence[int]) -> NDArray[Any]:
        """Arrays of one shape, read straight into one batch."""
        _, shape, dtype = self._places[indices[0]]
        batch = np.empty((len(indices), *shape), dtype)
        for array, index in zip(batch, indices, strict=True):
            self._file.seek(self._places[index][0])
            self._file.readinto(array.data)
        return batch
