"""A scan as a colour picture."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from datasets.calibration.correction import Correction
from datasets.cube import ALL

_RED_GREEN_BLUE_NM = (640, 550, 465)
_NEAR_ENOUGH_NM = 45
GAMMA = 1 / 1.8


def colour_bands(bands: int, wavelengths: NDArray[np.float64] | None) -> NDArray[np.intp]:
    """The bands shown as red, green and blue."""
    if wavelengths is None:
        shares = (0.0, 0.5, 1.0) if bands == 3 else (0.42, 0.26, 0.11)  # where a 400–1000 nm camera has them
        return np.round(np.array(shares) * (bands - 1)).astype(np.intp)
    distance = np.abs(wavelengths[:, None] - _RED_GREEN_BLUE_NM)
    if distance.min(axis=0).max() <= _NEAR_ENOUGH_NM:
        return distance.argmin(axis=0)
    # Water darkens fruit towards long infrared wavelengths, so the shortest as red gives it warm colours.
    shares = (0.2, 0.45, 0.8) if wavelengths[-1] > 1200 else (0.8, 0.45, 0.15)
    return np.round(np.array(shares) * (bands - 1)).astype(np.intp)


def colour_range(pixels: NDArray[np.float32]) -> tuple[float, float]:
    """One scale for all three bands keeps the colours; a little headroom keeps glare from setting it."""
    return min(0.0, float(np.quantile(pixels, 0.01))), 1.08 * float(np.quantile(pixels.max(axis=-1), 0.99))


def render_preview(correction: Correction, longest: int) -> NDArray[np.uint8]:
    cube = correction.cube
    shrink = max(1.0, max(cube.height, cube.width) / longest)
    every = slice(None, None, int(shrink)) if shrink >= 2 else ALL
    values = correction.read(every, every, colour_bands(cube.bands, cube.wavelengths_nm))
    some = values[:: max(1, len(values) // 128), :: max(1, values.shape[1] // 128)]
    low, high = colour_range(some)
    values -= low  # in place, since a large scan's three bands are large too
    values /= max(high - low, 1e-12)
    np.power(values.clip(0, 1, out=values), GAMMA, out=values)
    values *= 255
    image = Image.fromarray(values.round(out=values).astype(np.uint8, order="C"))
    size = (max(1, round(cube.width / shrink)), max(1, round(cube.height / shrink)))
    return np.array(image.resize(size, Image.Resampling.LANCZOS))
