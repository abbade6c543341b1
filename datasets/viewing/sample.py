"""A few thousand of a scan's pixels, which set its contrast and its components."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from datasets.fruit import Box, Fruit
from datasets.scans import Scan

_MOST_LINES = 160
_VALUES_A_LINE = 12_000
_PIXELS_A_LINE = 100
_LEAST_PIXELS = 50
_RIM = 2  # pixels that mix fruit and background
_GLARE_SPREADS = 5


@dataclass(frozen=True, eq=False)
class Sample:
    spectra: NDArray[np.float32]  # pixel, band
    neighbours: NDArray[np.float32]  # the pixel to the right of each


def sample_of_frame(scan: Scan) -> Sample:
    frame = Box(0, 0, scan.height, scan.width)
    everywhere = np.broadcast_to(True, (scan.height, scan.width))
    return _along_lines(scan, [Fruit(0, frame, everywhere)], _MOST_LINES // 4)


def sample_of_fruit(scan: Scan, fruit: Sequence[Fruit]) -> Sample | None:
    """Away from their rims and their glare, which would otherwise fill the first components."""
    square = np.ones((2 * _RIM + 1,) * 2, np.uint8)
    inner = [
        Fruit(one.position, one.box, cv2.erode(one.mask.astype(np.uint8), square, borderValue=(0,)) > 0)
        for one in fruit
    ]
    if not inner or len((sample := _along_lines(scan, inner, _MOST_LINES)).spectra) < _LEAST_PIXELS:
        return None
    # Glare lifts every band, so it stands out most in those where the fruit is darkest.
    darkest = np.argsort(sample.spectra.mean(axis=0))[: max(1, scan.bands // 4)]
    lift = np.maximum(sample.spectra[:, darkest].mean(axis=1), sample.neighbours[:, darkest].mean(axis=1))
    low, middle, high = np.quantile(lift, (0.25, 0.5, 0.75))
    is_matt = lift <= max(middle + _GLARE_SPREADS * (high - low), np.quantile(lift, 0.95))
    return Sample(sample.spectra[is_matt], sample.neighbours[is_matt])


def _along_lines(scan: Scan, fruit: Sequence[Fruit], count: int) -> Sample:
    """Whole lines, since a line lies together in the file and its pixels have their neighbours at hand."""
    lines = [(one, row) for one in fruit for row in range(one.box.height)]
    chosen = np.random.default_rng(0).permutation(len(lines))[:count]
    room = max(1, min(_PIXELS_A_LINE, _VALUES_A_LINE // scan.bands) * count // len(chosen))
    spectra, neighbours = [], []
    for one, row in (lines[at] for at in sorted(chosen)):
        line = one.box.top + row
        values = scan.calibration.correction.read(slice(line, line + 1), one.box.columns)[0]
        inside = np.flatnonzero(one.mask[row])
        inside = inside[:: -(-len(inside) // room) or 1]
        spectra.append(values[inside])
        neighbours.append(values[np.minimum(inside + 1, len(values) - 1)])
    return Sample(np.concatenate(spectra), np.concatenate(neighbours))
