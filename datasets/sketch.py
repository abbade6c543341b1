"""A few bands of the whole scan: enough to find things in it, for a small share of its bytes."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from datasets.calibration.correction import Correction
from datasets.cube import Cube
from datasets.parallel import one_to_a_core

_BANDS = 10
_STRIP_LINES = 160
_MOST_PIXELS = 2**20
_NOISY_ENDS = 0.08  # the share of bands at each end of a sensor's range that is passed over


@dataclass(frozen=True, eq=False)
class Sketch:
    planes: NDArray[np.float32]  # band, height, width
    step: int  # one pixel stands for step × step of the scan's
    wavelengths_nm: NDArray[np.float64] | None


def spread_bands(cube: Cube) -> NDArray[np.intp]:
    """Evenly spaced, so that reading them is a view of the file."""
    inner = np.arange(cube.bands)[int(cube.bands * _NOISY_ENDS) : cube.bands - int(cube.bands * _NOISY_ENDS)]
    step = max(1, (len(inner) - 1) // (_BANDS - 1))
    return inner[(len(inner) - 1) % step // 2 :: step]


def sketch_step(cube: Cube) -> int:
    return math.ceil(math.sqrt(cube.height * cube.width / _MOST_PIXELS))


def draw_sketch(correction: Correction, bands: NDArray[np.intp] | None = None) -> Sketch:
    cube = correction.cube
    bands = spread_bands(cube) if bands is None else bands
    step = sketch_step(cube)
    rows, columns = (slice(min(step // 2, side - 1), None, step) for side in (cube.height, cube.width))
    lines = range(cube.height)[rows]
    planes = np.empty((len(bands), len(lines), len(range(cube.width)[columns])), np.float32)

    def draw(start: int) -> None:
        strip = lines[start : start + _STRIP_LINES]
        values = correction.read(slice(strip.start, strip.stop, step), columns, bands)
        planes[:, start : start + _STRIP_LINES] = values.transpose(2, 0, 1)

    one_to_a_core(draw, range(0, len(lines), _STRIP_LINES))
    return Sketch(planes, step, None if cube.wavelengths_nm is None else cube.wavelengths_nm[bands])
