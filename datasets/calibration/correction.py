"""Every calibration comes down to one multiplication and one addition for each value."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.calibration.gaps import ALONG_BANDS, ALONG_COLUMNS, fill_gaps
from datasets.cube import ALL, Bands, Cube
from datasets.fruit import Box

# A level is one line (1, width, band) that stands for all lines, or a frame camera's whole cube.
Level = NDArray[np.float32] | Cube
_Terms = tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.bool_]]  # factor, shift, dead

_BLOCK_VALUES = 2**17  # stays in the processor's cache between the steps
_FRAME_BLOCK_VALUES = 2**20
_SENSOR_LEVELS = (255, 1023, 4095, 16383, 32767, 65535)
_NEARLY_FULL = 0.998  # some sensors stop a few counts short, or shift 12 bits up to 65,520


def level_at(level: Level, rows: slice, columns: slice, bands: Bands) -> NDArray[np.float32]:
    return level.measured(rows, columns, bands) if isinstance(level, Cube) else level[:, columns][..., bands]


def uniform(cube: Cube, spectrum: NDArray[Any] | float) -> NDArray[np.float32]:
    return np.broadcast_to(np.asarray(spectrum, np.float32), (1, cube.width, cube.bands))


def full_scale(highest: float) -> float:
    """The least level that a sensor which gave this value can saturate at."""
    return next((_NEARLY_FULL * level for level in _SENSOR_LEVELS if level >= highest), np.inf)


@dataclass(frozen=True, eq=False)
class Correction:
    """(scan − dark) / (white − white_dark) × scale. Where the divisor is not above `floor`, it is missing."""

    cube: Cube
    dark: Level
    white: Level
    white_dark: Level
    scale: NDArray[np.float32]  # for each band
    floor: NDArray[np.float32]  # for each band

    @classmethod
    def scaling(cls, cube: Cube, scale: float = 1.0) -> "Correction":
        zero = uniform(cube, 0)
        return cls(cube, zero, uniform(cube, 1), zero, uniform(cube, scale)[0, 0], zero[0, 0])

    @property
    def by_frame(self) -> bool:
        return any(isinstance(level, Cube) for level in (self.dark, self.white, self.white_dark))

    def dead(self, rows: slice, columns: slice) -> NDArray[np.bool_]:
        return self._terms(rows, columns, ALL)[2]

    def read(self, rows: slice, columns: slice, bands: Bands = ALL) -> NDArray[np.float32]:
        """Calibrated, finite values, laid out in memory as the file is, so that no pass has to transpose."""
        cube = self.cube
        like = cube.raw(slice(0, 2), columns, bands)
        values = np.empty_like(like, np.float32, shape=(len(range(cube.height)[rows]), *like.shape[1:]))
        # Of a few bands far apart, the next column says more about a missing value than the next band.
        axes = (ALONG_BANDS, ALONG_COLUMNS) if bands is ALL else (ALONG_COLUMNS, ALONG_BANDS)
        by_frame, touched = self.by_frame, like.shape[1] * cube.bands
        dead = None
        for lines, place in cube.blocks(rows, touched, _FRAME_BLOCK_VALUES * (1 if by_frame else 16)):
            if by_frame or dead is None:
                factor, shift, dead = self._terms(lines, columns, bands)
                factor, shift = _laid_out_like(values, factor), _laid_out_like(values, shift)
            raw, block = cube.fetched(lines, columns, bands), values[place]
            _multiply_and_add(raw, factor, shift, block)
            missing = cube.missing(raw)
            if missing is not None or dead.any():
                _mend(block, dead, missing, axes)
        return values

    def read_under(self, mask: NDArray[np.bool_], box: Box, bands: Bands = ALL) -> NDArray[np.float32]:
        """Pixel, band: `read` of the box at the mask and these bands, without calibrating all the rest."""
        cube = self.cube
        raw = cube.raw(box.rows, box.columns, bands)
        factor, shift, dead = self._terms(slice(box.top, box.top + 1), box.columns, bands)
        if self.by_frame or dead.any() or cube.missing(raw) is not None:  # gaps need their neighbours
            return self.read(box.rows, box.columns)[..., bands][mask]
        factor, shift = np.ascontiguousarray(factor), np.ascontiguousarray(shift)
        spectra = rest = np.empty((np.count_nonzero(mask), raw.shape[2]), np.float32)
        for _, place in cube.blocks(box.rows, factor.size, _BLOCK_VALUES):
            block = raw[place].copy().astype(np.float32)  # turning before widening moves fewer bytes
            block *= factor
            block += shift
            kept = np.flatnonzero(mask[place])
            np.take(block.reshape(-1, raw.shape[2]), kept, axis=0, out=rest[: len(kept)], mode="clip")
            rest = rest[len(kept) :]
        return spectra

    def _terms(self, rows: slice, columns: slice, bands: Bands) -> _Terms:
        if self.by_frame:
            return self._worked_out(rows, columns, bands)
        factor, shift, dead = self._in_every_line
        return factor[:, columns, bands], shift[:, columns, bands], dead[:, columns, bands]

    @cached_property
    def _in_every_line(self) -> _Terms:
        return self._worked_out(ALL, ALL, ALL)

    def _worked_out(self, rows: slice, columns: slice, bands: Bands) -> _Terms:
        dark = level_at(self.dark, rows, columns, bands)
        white_dark = dark if self.white_dark is self.dark else level_at(self.white_dark, rows, columns, bands)
        span = level_at(self.white, rows, columns, bands) - white_dark
        dead = ~(span > self.floor[bands]) | np.isnan(dark)
        factor = np.divide(self.scale[bands], np.where(dead, np.inf, span), dtype=np.float32)
        gain, offset = self.cube.gain_and_offset(bands)
        return factor * gain, (offset - dark) * factor, dead


def _mend(
    values: NDArray[np.float32],
    dead: NDArray[np.bool_],
    missing: NDArray[np.bool_] | None,
    axes: tuple[int, int],
) -> None:
    """A pixel with no value in any band was blanked, as a removed background is, and stays blank."""
    if missing is None:
        fill_gaps(values, dead, axes)
        return
    blank = missing.all(axis=2, keepdims=True)
    np.copyto(values, 0, where=blank)
    fill_gaps(values, (missing | dead) & ~blank, axes)


def _laid_out_like(values: NDArray[np.float32], term: NDArray[np.float32]) -> NDArray[np.float32]:
    copy = np.empty_like(values, shape=term.shape)
    copy[...] = term
    return copy


def _multiply_and_add(
    raw: NDArray[Any], factor: NDArray[np.float32], shift: NDArray[np.float32], out: NDArray[np.float32]
) -> None:
    lines_lie_together = out.strides[0] == max(out.strides)
    step = max(1, _BLOCK_VALUES // out[0].size) if lines_lie_together and len(factor) == 1 else len(out)
    with np.errstate(all="ignore"):  # missing values pass through here, and are replaced afterwards
        for start in range(0, len(out), step):
            piece = out[start : start + step]
            piece[...] = raw[start : start + step].copy("K")  # numpy gathers faster than it widens
            piece *= factor
            piece += shift
