"""Missing values are filled from their neighbours, so that crops are finite and no value is huge."""

import numpy as np
from numpy.typing import NDArray

ALONG_COLUMNS, ALONG_BANDS = 1, 2


def fill_gaps(values: NDArray[np.float32], missing: NDArray[np.bool_], axes: tuple[int, int]) -> None:
    """Interpolates in place along one axis, and what that cannot reach along the other; the rest is zero.

    `missing` may have a single line that stands for all of them: a line camera's dead sensor elements.
    """
    every_line = len(missing) == 1
    for axis in axes:
        target, gaps = np.moveaxis(values, axis, 2), np.moveaxis(missing, axis, 2)
        hopeless = gaps.all(axis=2)
        lines, others = np.nonzero(gaps.any(axis=2) & ~hopeless)
        run, at, low, high = _neighbours(gaps[lines, others])
        line, other = slice(None) if every_line else lines[run], others[run]
        share = np.where(high > low, (at - low) / np.maximum(high - low, 1), 0).astype(np.float32)
        target[line, other, at] = target[line, other, low] * (1 - share) + target[line, other, high] * share
        if not hopeless.any():
            return
        missing = np.broadcast_to(np.expand_dims(hopeless, axis), missing.shape)
    np.copyto(values, 0, where=missing)


def _neighbours(gaps: NDArray[np.bool_]) -> tuple[NDArray[np.integer], ...]:
    """Each gap's run and place, and the nearest known place below and above it."""
    length = gaps.shape[1]
    places = np.arange(length, dtype=np.int32)
    below = np.maximum.accumulate(np.where(gaps, -1, places), axis=1)
    above = np.minimum.accumulate(np.where(gaps, length, places)[:, ::-1], axis=1)[:, ::-1]
    run, at = np.nonzero(gaps)
    low, high = below[run, at], above[run, at]
    return run, at, np.where(low < 0, high, low), np.where(high == length, low, high)
