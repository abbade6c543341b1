"""Which of a fruit's pixels measure the fruit: not saturated, not glare and not missing."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from datasets.calibration.choice import Calibration
from datasets.calibration.correction import Correction, full_scale
from datasets.fruit import Fruit
from datasets.scan_settings import ScanSettings
from datasets.sketch import spread_bands

_BLOCK_VALUES = 2**22
_GLARE_LIFT = 0.15  # reflectance above the fruit's own, in every band: a mirror image of the lamp
_GLARE_PEAK = 1.0  # and brighter than any matt surface, so that white mould is not taken for it
_TYPICAL_SIDE = 32


@dataclass(frozen=True, eq=False)
class UsablePixels:
    usable: NDArray[np.bool_]  # never empty: with no good pixel, it is the whole mask
    saturated: float  # share of the fruit's pixels
    missing: float


def usable_pixels(calibration: Calibration, settings: ScanSettings, fruit: Fruit) -> UsablePixels:
    correction, mask = calibration.correction, fruit.mask
    peak, gaps = _peaks_and_gaps(correction, fruit)
    saturated = mask & (peak >= saturation_level(calibration, settings, float(peak.max())))
    # A band that is dead everywhere, or a lone dead element, is interpolated and spoils no pixel.
    bands = correction.cube.bands
    missing = mask & (gaps > min(gaps[mask].min() + 0.1 * bands, 0.9 * bands))
    if calibration.from_counts and calibration.units == "reflectance":
        missing |= mask & (peak == 0)  # a camera fills a line that it dropped with zeros
    usable = mask & ~saturated & ~missing
    if calibration.units == "reflectance":
        usable &= ~_glare(correction, fruit)
    area = np.count_nonzero(mask)
    return UsablePixels(
        usable if usable.any() else mask, float(saturated.sum() / area), float(missing.sum() / area)
    )


def saturation_level(calibration: Calibration, settings: ScanSettings, highest: float) -> float:
    """The stored value from which a pixel is saturated, judged by the `highest` seen where none is stated."""
    level = settings.saturation_level or calibration.correction.cube.stored.saturation_level
    if level is not None and (calibration.from_counts or settings.saturation_level is not None):
        return level
    highest = max(highest, calibration.highest_count)
    return full_scale(highest) if calibration.from_counts or highest > 16383 else np.inf


def _peaks_and_gaps(correction: Correction, fruit: Fruit) -> tuple[NDArray[np.float32], NDArray[np.int16]]:
    """Each pixel's highest stored value, and how many of its bands are missing."""
    cube, box = correction.cube, fruit.box
    peak, gaps = np.empty(fruit.mask.shape, np.float32), np.zeros(fruit.mask.shape, np.int16)
    for lines, place in cube.blocks(box.rows, box.width * cube.bands, _BLOCK_VALUES):
        raw, dead = cube.raw(lines, box.columns), correction.dead(lines, box.columns)
        missing = cube.missing(raw)
        absent = dead if missing is None else missing | dead
        peak[place] = raw.max(axis=2)
        # An element stuck at full scale is dead, not saturated.
        if len(columns := np.flatnonzero(absent.any(axis=(0, 2)))):
            peak[place, columns] = np.where(absent[:, columns], 0, raw[:, columns]).max(axis=2)
            gaps[place] = absent.sum(axis=2)
    return peak, gaps


def _glare(correction: Correction, fruit: Fruit) -> NDArray[np.bool_]:
    cube, box, bands = correction.cube, fruit.box, spread_bands(correction.cube)
    glare = np.zeros_like(fruit.mask)
    typical = None
    for lines, place in cube.blocks(box.rows, box.width * len(bands), _BLOCK_VALUES):
        values = correction.read(lines, box.columns, bands)
        bright = fruit.mask[place] & (values.max(axis=2) > _GLARE_PEAK)
        if bright.any():
            if typical is None:
                typical = _typical_spectrum(correction, fruit, values if len(values) == box.height else None)
            glare[place][bright] = (values[bright] - typical).min(axis=1) > _GLARE_LIFT
    return glare


def _typical_spectrum(
    correction: Correction, fruit: Fruit, whole_box: NDArray[np.float32] | None
) -> NDArray[np.float32]:
    box = fruit.box
    step = max(1, min(box.height, box.width) // _TYPICAL_SIDE)
    if whole_box is None:
        rows, columns = (slice(side.start, side.stop, step) for side in (box.rows, box.columns))
        grid = correction.read(rows, columns, spread_bands(correction.cube))
    else:
        grid = whole_box[::step, ::step]
    on_fruit = fruit.mask[::step, ::step]
    spectra = np.sort((grid[on_fruit] if on_fruit.any() else grid[0]).T.copy())
    return spectra[:, spectra.shape[1] * 3 // 4]
