"""A stored cube with its good bands in ascending order."""

import mmap
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from datasets.limits import MIB
from datasets.problems import InputError

if TYPE_CHECKING:
    from datasets.readers.stored import StoredCube

Bands = slice | NDArray[np.intp]
ALL = slice(None)
_SAMPLE_SIDE = 24
_LARGEST_PAGE = 2 * MIB  # Linux may map this much of a file for one byte that is read
_NO_DATA = 1e12  # programs mark a missing value with NaN, or with a float as large as this


class Cube:
    """Axes are height, width, band, and wavelengths are in nm. Nothing is read until it is asked for."""

    most_mapped_bytes = 256 * MIB  # of a larger file, no more is kept in memory than this

    def __init__(
        self, stored: "StoredCube", wavelengths_nm: NDArray[np.float64] | None, notes: list[str]
    ) -> None:
        self.stored = stored
        self.stored_wavelengths_nm = wavelengths_nm
        self.height, self.width, stored_bands = stored.shape
        self.notes = [*stored.notes, *notes]
        kept = np.arange(stored_bands) if stored.good_bands is None else np.flatnonzero(stored.good_bands)
        if not len(kept):
            raise InputError("bad_header", f"The header of {stored.name} marks every band as bad in `bbl`.")
        if len(kept) < stored_bands:
            self.notes.append(f"{stored_bands - len(kept)} bands that the header marks as bad are left out.")
        if wavelengths_nm is not None:
            kept = kept[np.argsort(wavelengths_nm[kept], kind="stable")]
        self.kept = kept  # for each band, its index in the file

    @property
    def bands(self) -> int:
        return len(self.kept)

    @property
    def wavelengths_nm(self) -> NDArray[np.float64] | None:
        return None if self.stored_wavelengths_nm is None else self.stored_wavelengths_nm[self.kept]

    @cached_property
    def _values(self) -> NDArray[Any]:
        return np.asarray(self.stored.load())

    def raw(self, rows: slice = ALL, columns: slice = ALL, bands: Bands = ALL) -> NDArray[Any]:
        """Values as stored: a view of the file wherever the bands are evenly spaced in it."""
        index = self.kept[bands]
        step = int(index[1] - index[0]) if len(index) > 1 else 1
        if step and (index[1:] - index[:-1] == step).all():
            return self._values[rows, columns, index[0] :: step][..., : len(index)]
        return self._values[rows, columns][..., index]

    def fetched(self, rows: slice, columns: slice, bands: Bands = ALL) -> NDArray[Any]:
        """`raw` of one of the `blocks`. In a large file that is stored band by band, even one line lies on a
        page for each band, so a few bands are copied at a time."""
        values, count = self._values, max(2, self.most_mapped_bytes // _LARGEST_PAGE)
        is_scattered = values.nbytes > self.most_mapped_bytes and values.strides[2] == max(values.strides)
        if not is_scattered or len(chosen := np.arange(self.bands)[bands]) <= count:
            return self.raw(rows, columns, bands)
        like = values[rows, columns]
        block = np.empty_like(like, shape=(*like.shape[:2], len(chosen)))
        for start in range(0, len(chosen), count):
            block[..., start : start + count] = self.raw(rows, columns, chosen[start : start + count])
            self._release_pages()
        return block

    def gain_and_offset(self, bands: Bands = ALL) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        index = self.kept[bands]
        gains, offsets = self.stored.gains, self.stored.offsets
        return (
            (np.ones(len(index)) if gains is None else gains[index]).astype(np.float32),
            (np.zeros(len(index)) if offsets is None else offsets[index]).astype(np.float32),
        )

    def missing(self, raw: NDArray[Any]) -> NDArray[np.bool_] | None:
        """Where stored values hold no measurement, or None if they all do."""
        missing = None
        if raw.dtype.kind == "f" and not -_NO_DATA < float(raw.min()) <= float(raw.max()) < _NO_DATA:
            missing = ~(np.abs(raw) < min(_NO_DATA, float(np.finfo(raw.dtype).max)))
        if self.stored.ignore_value is not None:
            with np.errstate(over="ignore"):
                ignored = raw == self.stored.ignore_value
            missing = ignored if missing is None else missing | ignored
        return missing if missing is not None and missing.any() else None

    def measured(self, rows: slice = ALL, columns: slice = ALL, bands: Bands = ALL) -> NDArray[np.float32]:
        """A copy with the header's gain and offset applied, and NaN where a value is missing."""
        raw = self.raw(rows, columns, bands)
        gain, offset = self.gain_and_offset(bands)
        with np.errstate(all="ignore"):  # missing values pass through here
            values = raw.astype(np.float32) * gain + offset
        if (missing := self.missing(raw)) is not None:
            values[missing] = np.nan
        return values

    def sample(self) -> NDArray[np.float32]:
        """A coarse grid of pixels, enough to judge what kind of values the cube holds."""
        return self.measured(
            *(slice(None, None, -(-side // _SAMPLE_SIDE)) for side in (self.height, self.width))
        )

    def blocks(self, rows: slice, values_in_line: int, block_values: int) -> Iterator[tuple[slice, slice]]:
        """Runs of lines of about `block_values`: each as lines of the cube, and as lines of the result."""
        lines = range(self.height)[rows]
        spanned = lines.step * self.width * self.stored.shape[2] * self.stored.dtype.itemsize
        count = max(1, min(block_values // values_in_line, self.most_mapped_bytes // spanned))
        for start in range(0, len(lines), count):
            run = lines[start : start + count]
            yield slice(run.start, run.stop, run.step), slice(start, start + len(run))
            self._release_pages()

    def _release_pages(self) -> None:
        """Pages of a large file would otherwise count as this process's memory until it is closed."""
        if self._values.nbytes > self.most_mapped_bytes and hasattr(mmap, "MADV_DONTNEED"):
            owner: Any = self._values
            while isinstance(owner, np.ndarray):
                owner = owner.base
            if isinstance(owner, mmap.mmap):
                owner.madvise(mmap.MADV_DONTNEED)
