"""From a scan to its numbered fruit."""

import cv2
import numpy as np

from datasets.calibration.panel import locate_panel
from datasets.fruit import Box, Fruit, fruit_from_mask
from datasets.limits import MAX_FRUIT
from datasets.preview import colour_bands
from datasets.scans import Scan
from datasets.segmentation import thresholds
from datasets.segmentation.contacts import bent_to_edges
from datasets.segmentation.foreground import foreground
from datasets.segmentation.materials import is_flesh, is_white_panel, without_furniture
from datasets.segmentation.order import numbered
from datasets.segmentation.shapes import Blob, Mask, Plane, blobs, dilated, eroded
from datasets.segmentation.touching import mend_creases, split
from datasets.sketch import draw_sketch

_ON_GREY = {
    "otsu": thresholds.otsu,
    "iterative": thresholds.iterative,
    "region_growing": thresholds.region_growing,
}
_DUST = 30  # pixels of the sketch
_CRUMB = 0.05  # of a typical fruit's area
_SLIVER = 0.2  # of its radius
_BLEMISH = 0.15  # of the frame


def segment(scan: Scan) -> list[Fruit]:
    options = scan.settings.segmentation
    allowed = _allowed(scan)
    if options.method == "whole_frame":
        return _whole_frame(scan, allowed)
    mask = _foreground(scan, allowed) & allowed
    if options.method == "auto" and mask.mean() < _BLEMISH and _is_close_up(scan):
        return _whole_frame(scan, allowed)

    step = scan.sketch.step
    least = -(-options.min_area // step**2) if options.min_area else min(_DUST, 1 + mask.size // 50)
    mask &= dilated(eroded(mask, 1), 2)  # parts specks and hairlines from the fruit
    found = sorted(blobs(mask, least), key=lambda blob: -blob.area)[:MAX_FRUIT]
    found = mend_creases(
        without_furniture(scan.sketch.planes, found, is_reflectance=scan.units == "reflectance")
    )
    if options.split_touching:
        brightness = scan.sketch.planes.mean(axis=0)
        found = [part for blob in found for part in _parts(scan, blob, brightness)]
    found = _outermost([blob.filled for blob in found if blob.area >= least], mask.shape)
    if options.min_area is None:
        found = _without_crumbs(found)
    fruit = [_at_full_size(scan, blob) for blob in found[:MAX_FRUIT]]
    return numbered(fruit, scan.settings.tray_grid, scan.height, scan.width)


def _parts(scan: Scan, blob: Blob, brightness: Plane) -> list[Blob]:
    """A white panel that touches a fruit shows as one only once it is cut off."""
    parts = bent_to_edges(split(blob, brightness), scan.sketch.planes)
    if len(parts) == 1 or scan.units != "reflectance" or scan.bands < 3:
        return parts
    return [part for part in parts if not is_white_panel(scan.sketch.planes, part)]


def _allowed(scan: Scan) -> Mask:
    """Everywhere but the white panel, and pixels that other software has blanked."""
    if scan.modality != "cube":  # in a photo, black is only dark
        return np.ones(scan.sketch.planes.shape[1:], bool)
    allowed = np.asarray(scan.sketch.planes.any(axis=0))
    if panel := scan.calibration.panel or locate_panel(scan.sketch, scan.settings.white_panel):
        allowed &= ~dilated(panel.on(allowed.shape), 3)
    return allowed


def _foreground(scan: Scan, allowed: Mask) -> Mask:
    method, planes = scan.settings.segmentation.method, scan.sketch.planes
    if method == "auto":
        return foreground(planes, allowed, is_reflectance=scan.units == "reflectance")
    if method == "adaptive_red":
        red = draw_sketch(scan.calibration.correction, colour_bands(scan.bands, scan.wavelengths_nm)[:1])
        return thresholds.adaptive(red.planes[0])
    return _ON_GREY[method](planes.mean(axis=0))


def _whole_frame(scan: Scan, allowed: Mask) -> list[Fruit]:
    if allowed.all():
        return [Fruit(1, Box(0, 0, scan.height, scan.width), np.ones((scan.height, scan.width), bool))]
    return [_at_full_size(scan, Blob(0, 0, allowed))] if allowed.any() else []


def _is_close_up(scan: Scan) -> bool:
    """With no background in view, what was taken for it is the fruit."""
    if scan.units != "reflectance" or scan.wavelengths_nm is None:
        return False
    rows, columns = (slice(side // 12, None, max(1, side // 6)) for side in (scan.height, scan.width))
    return bool(is_flesh(scan.calibration.correction.read(rows, columns), scan.wavelengths_nm).mean() > 0.8)


def _outermost(found: list[Blob], shape: tuple[int, ...]) -> list[Blob]:
    """Largest first, without what lies inside another, such as a stalk in its dark hollow."""
    taken, kept = np.zeros(shape, bool), []
    for blob in sorted(found, key=lambda blob: -blob.area):
        if taken[blob.window][blob.mask].mean() < 0.5:
            taken[blob.window] |= blob.mask
            kept.append(blob)
    return kept


def _without_crumbs(found: list[Blob]) -> list[Blob]:
    if not found:
        return []
    covered = np.cumsum([blob.area for blob in found])
    typical = found[np.searchsorted(covered, covered[-1] / 2)]
    return [
        blob
        for blob in found
        if blob.area >= _CRUMB * typical.area and blob.radius >= _SLIVER * typical.radius
    ]


def _at_full_size(scan: Scan, blob: Blob) -> Fruit:
    step, mask = scan.sketch.step, blob.mask
    top, left = blob.top * step, blob.left * step
    if step > 1:
        # The sketch stops short of a frame that its step does not divide, so edge fruit are stretched.
        bottom, right = (
            side if part.stop == small else part.stop * step
            for part, small, side in zip(
                blob.window, scan.sketch.planes.shape[1:], (scan.height, scan.width), strict=True
            )
        )
        mask = cv2.resize(mask.astype(np.uint8) * 255, (right - left, bottom - top)) > 127
    return fruit_from_mask(0, mask, top, left)
