"""A white panel that lies in the scene: found anew in each scan, checked, and measured."""

import cv2
import numpy as np
from numpy.typing import NDArray

from datasets.calibration.correction import Correction, full_scale
from datasets.problems import InputError
from datasets.scan_settings import PanelBox, ScanSettings
from datasets.segmentation.materials import surface
from datasets.segmentation.shapes import Blob, blobs, dilated, eroded
from datasets.sketch import Sketch, draw_sketch

_LEAST_AREA = 25  # pixels of the sketch
_BRIGHTEST = 0.9  # of the whitest spot
_DIMMEST = 0.55  # the lamp may fall to this along a panel
_SAME_COLOUR = 0.998  # the cosine between two spectra
_MOST_UNEVEN = 0.12
_MOST_UNEVEN_TILE = 0.35  # straight edges show that it is no fruit, so the lamp may vary more
_MOST_SATURATED = 0.02
_SAMPLE_SIDE = 40


def locate_panel(sketch: Sketch, where: str | PanelBox | None) -> Blob | None:
    """In the sketch's pixels."""
    if not isinstance(where, PanelBox):
        return _search(sketch.planes) if where else None
    top, left = where.top // sketch.step, where.left // sketch.step
    inside = sketch.planes[0, top:, left:][
        : -(-where.height // sketch.step), : -(-where.width // sketch.step)
    ]
    return Blob(top, left, np.ones(inside.shape, bool)) if inside.size else None


def measure_panel(above_dark: Correction, settings: ScanSettings) -> tuple[Blob, NDArray[np.float32]]:
    """The panel, and its counts above the dark in every band."""
    cube, sketch = above_dark.cube, draw_sketch(above_dark)
    name, panel = cube.stored.name, locate_panel(sketch, settings.white_panel)
    if panel is None:
        raise InputError(
            "no_white_panel",
            f"No bright, flat white panel was found in {name}. Scan again with the panel in view and clear "
            "of the fruit, or give its box as white_panel in the scan settings.",
        )
    if isinstance(settings.white_panel, PanelBox):
        spectrum, unevenness = surface(sketch.planes, panel)
        rest = ~panel.on(sketch.planes.shape[1:])
        is_dim = rest.any() and spectrum.mean() < 0.15 * np.quantile(sketch.planes.mean(axis=0)[rest], 0.98)
        if is_dim or unevenness > _MOST_UNEVEN_TILE:
            raise InputError(
                "no_white_panel",
                f"What lies in the white_panel box of {name} is too {'dark' if is_dim else 'uneven'} for a "
                "panel. If the panel moves between scans, set white_panel to auto.",
            )
    inner = eroded(panel.mask, round(0.2 * min(panel.radius, 40)), beyond=False)
    strides = [max(1, side // _SAMPLE_SIDE) for side in inner.shape]
    rows, columns = (
        slice(side.start * sketch.step + sketch.step // 2, side.stop * sketch.step, stride * sketch.step)
        for side, stride in zip(panel.window, strides, strict=True)
    )
    raw = cube.raw(rows, columns)
    on_panel = inner[:: strides[0], :: strides[1]][: raw.shape[0], : raw.shape[1]]
    on_panel = on_panel if on_panel.any() else np.ones_like(on_panel)
    peaks = np.nan_to_num(raw[on_panel]).max(axis=1)
    level = settings.saturation_level or cube.stored.saturation_level or full_scale(float(peaks.max()))
    if (saturated := np.mean(peaks >= level)) > max(_MOST_SATURATED, 1.5 / on_panel.shape[1]):
        raise InputError(
            "saturated_reference",
            f"{saturated:.0%} of the white panel in {name} is saturated. Scan again with less exposure.",
        )
    return panel, np.median(above_dark.read(rows, columns)[on_panel], axis=0)


def _search(planes: NDArray[np.float32]) -> Blob | None:
    """A white is bright in every band, where each fruit is dark in some."""
    smooth = np.stack([cv2.medianBlur(plane, 3) for plane in planes])
    square = np.ones((5, 5), np.uint8)  # wider than a spot of glare
    tops = np.array([cv2.erode(plane, square).max() for plane in smooth])
    if tops.max() <= 0:
        return None
    lit = tops > 0.02 * tops.max()
    shares = smooth[lit] / tops[lit, None, None]
    whiteness = shares.min(axis=0)
    brightest = whiteness >= _BRIGHTEST * cv2.erode(whiteness, square).max()
    seed = max(blobs(brightest, _LEAST_AREA), key=lambda blob: blob.area, default=None)
    if seed is None or seed.area > 0.5 * whiteness.size:
        return None
    white = surface(shares, seed)[0]
    along = np.tensordot(white / np.linalg.norm(white), shares, 1)
    alike = (along > _SAME_COLOUR * np.linalg.norm(shares, axis=0)) & (
        along > _DIMMEST * np.linalg.norm(white)
    )
    seeded = seed.on(whiteness.shape)
    found = [blob.filled for blob in blobs(alike | seeded, _LEAST_AREA)]
    panel = next(blob for blob in found if (seeded[blob.window] & blob.mask).any())
    if panel.area > 0.5 * whiteness.size:  # it lies on a table that is nearly as white
        found, panel = [], seed.filled
    unevenness = surface(shares, panel)[1]
    if panel.is_rectangular:
        return panel if unevenness <= _MOST_UNEVEN_TILE else None
    # Anything round is only a panel if it is flat, has no look-alike, and is not all there is to see.
    has_twin = len(planes) > 2 and any(blob is not panel and blob.area > 0.3 * panel.area for blob in found)
    rest = shares.mean(axis=0)[~dilated(panel.on(whiteness.shape), 3)]
    is_alone = not rest.size or np.sum(np.abs(rest - np.median(rest)) > 0.08) < _LEAST_AREA
    return None if unevenness > _MOST_UNEVEN or has_twin or is_alone else panel
