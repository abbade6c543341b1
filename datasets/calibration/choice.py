"""Decides how a scan becomes reflectance. Unusable references are failed checks, and it stays in counts."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from datasets.calibration.correction import Correction, uniform
from datasets.calibration.references import (
    Reference,
    check_exposure,
    exposure_ratio,
    judge_white,
    open_reference,
)
from datasets.captures import Capture
from datasets.cube import Cube
from datasets.fruit import Units
from datasets.problems import Check, InputError
from datasets.readers import open_cube
from datasets.scan_settings import PanelCurve, ScanSettings
from datasets.sketch import sketch_step

if TYPE_CHECKING:
    from datasets.segmentation.shapes import Blob

_HIGHEST_REFLECTANCE = 2.5  # of floats that state no scale, glare aside


@dataclass(eq=False)
class Calibration:
    correction: Correction
    units: Units
    checks: list[Check] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    panel: "Blob | None" = None  # the white panel that was used, in the pixels of the scan's sketch
    highest_count: float = 0.0  # seen in the references: the sensor saturates no lower
    from_counts: bool = True


def calibrate(cube: Cube, capture: Capture, settings: ScanSettings) -> Calibration:
    scale = _reflectance_scale(cube, settings)
    if scale is not None and not _white_is_on_the_same_scale(capture, scale, settings):
        notes = [
            "The values were read as reflectance already" + (f", times {scale:g}." if scale != 1 else ".")
        ]
        if capture.white or capture.dark:
            notes.append("The references were not applied, since that would correct the scan twice.")
        return Calibration(Correction.scaling(cube, 1 / scale), "reflectance", notes=notes, from_counts=False)
    try:
        dark = open_reference("dark", capture.dark, cube, settings)
        if white := open_reference("white", capture.white, cube, settings):
            white_dark = open_reference("white's dark", capture.white_dark, cube, settings)
            return _by_references(cube, white, dark, white_dark, settings)
        if settings.white_panel:
            return _by_panel(cube, dark, settings)
        failed = Check(
            "no_references",
            f"{cube.stored.name} holds raw counts and has no white reference, so its values depend on the "
            "lamp. Attach white and dark references, or set white_panel or reflectance_scale in the scan "
            "settings.",
        )
    except InputError as fault:
        failed = Check(fault.code, fault.detail)
    return Calibration(Correction.scaling(cube), "counts", [failed])


def _reflectance_scale(cube: Cube, settings: ScanSettings) -> float | None:
    """The stored value that means reflectance 1, or None for raw counts."""
    if settings.units == "counts":
        return None
    stated = cube.stored.reflectance_scale
    if settings.units == "reflectance" or stated not in (None, 1):
        return stated or settings.reflectance_scale or 1.0
    if cube.stored.dtype.kind == "f" or cube.stored.gains is not None:
        sample = cube.sample()
        known = sample[np.isfinite(sample)]
        if not known.size or np.mean(known > _HIGHEST_REFLECTANCE) < 0.02:
            return 1.0
    return settings.reflectance_scale


def _white_is_on_the_same_scale(capture: Capture, scale: float, settings: ScanSettings) -> bool:
    """Some software saves counts divided by the sensor's range. Its white then looks like reflectance too."""
    if not capture.white or settings.units == "reflectance" or settings.reflectance_scale == scale:
        return False
    try:
        return _reflectance_scale(open_cube(capture.white, settings), settings) == scale
    except InputError:
        return False


def _by_references(
    cube: Cube, white: Reference, dark: Reference | None, white_dark: Reference | None, settings: ScanSettings
) -> Calibration:
    ratio = exposure_ratio(cube, white, dark, white_dark)
    under_white = dark if ratio == 1 else white_dark
    floor, checks = judge_white(white, under_white, settings.saturation_level or cube.stored.saturation_level)
    notes = [
        f"Calibrated for each {'column' if settings.reference_mode == 'line' else 'pixel'} by {white.name}."
    ]
    if ratio != 1:
        notes.append(f"The white's exposure is {ratio:.3g} times the scan's, which was corrected.")
    if dark is None:
        detail = f"{cube.stored.name} has no dark reference, so dark fruit read too bright. Attach one."
        checks.append(Check("no_dark_reference", detail))
    zero = uniform(cube, 0)
    correction = Correction(
        cube,
        dark.level if dark else zero,
        white.level,
        under_white.level if under_white else zero,
        _panel_reflectance(cube, settings) * np.float32(ratio),
        floor,
    )
    return Calibration(correction, "reflectance", checks, notes, highest_count=white.highest)


def _by_panel(cube: Cube, dark: Reference | None, settings: ScanSettings) -> Calibration:
    from datasets.calibration.panel import measure_panel  # brings OpenCV, which other scans open without

    check_exposure(dark, cube)
    plain = Correction.scaling(cube)
    level = dark.level if dark else plain.dark
    above_dark = Correction(cube, level, plain.white, plain.dark, plain.scale, plain.floor)
    panel, spectrum = measure_panel(above_dark, settings)
    floor = uniform(cube, 0.002 * spectrum.max())[0, 0]
    correction = Correction(
        cube, level, uniform(cube, spectrum), plain.dark, _panel_reflectance(cube, settings), floor
    )
    step = sketch_step(cube)
    notes = [f"Calibrated by the white panel at line {panel.top * step}, column {panel.left * step}."]
    if dark is None:
        notes.append("With no dark reference, the dark level was taken as zero.")
    return Calibration(correction, "reflectance", [], notes, panel, float(spectrum.max()))


def _panel_reflectance(cube: Cube, settings: ScanSettings) -> NDArray[np.float32]:
    curve, wavelengths = settings.panel_reflectance, cube.wavelengths_nm
    if not isinstance(curve, PanelCurve):
        return np.full(cube.bands, curve, np.float32)
    if wavelengths is None:
        raise InputError(
            "panel_curve_unusable",
            f"panel_reflectance is a curve, but {cube.stored.name} has no wavelengths. Set wavelengths_nm, "
            "or give one number.",
        )
    return np.interp(wavelengths, curve.wavelengths_nm, curve.reflectance).astype(np.float32)
