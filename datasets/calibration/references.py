"""White and dark references: opened, matched to their scan, and judged."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from datasets.calibration.correction import Level, full_scale
from datasets.cube import ALL, Cube
from datasets.files import NamedFile
from datasets.problems import Check, InputError
from datasets.readers import open_cube
from datasets.scan_settings import ScanSettings

_EXPOSURE_TOLERANCE = 0.02
_WAVELENGTH_TOLERANCE_NM = 2.0
_SMALLEST_SENSOR = 250  # counts
_EXACT_SUM_LINES = 256  # float32 adds this many 16-bit counts without rounding
_BLOCK_VALUES = 2**24


@dataclass(frozen=True, eq=False)
class Reference:
    cube: Cube
    level: Level
    typical: NDArray[np.float32]  # the mean line; of a frame, a coarse grid of pixels

    @property
    def name(self) -> str:
        return self.cube.stored.name

    @property
    def highest(self) -> float:
        return float(np.fmax.reduce(self.typical, axis=None, initial=0))


def open_reference(
    role: str, files: Sequence[NamedFile], scan: Cube, settings: ScanSettings
) -> Reference | None:
    if not files:
        return None
    try:
        cube = open_cube(files, settings)
        _match(role, cube, scan, settings)
        cube.kept = scan.kept
        if settings.reference_mode == "frame":
            return Reference(cube, cube, cube.sample())
        line = _mean_line(cube)
    except InputError as fault:
        if fault.code == "reference_mismatch":
            raise
        raise InputError(
            "unreadable_reference", f"The {role} reference is unreadable. {fault.detail}"
        ) from fault
    return Reference(cube, line, line)


def _match(role: str, cube: Cube, scan: Cube, settings: ScanSettings) -> None:
    sizes = [("columns", cube.width, scan.width), ("bands", cube.stored.shape[2], scan.stored.shape[2])]
    if settings.reference_mode == "frame":
        sizes.append(("lines (reference_mode is frame)", cube.height, scan.height))
    faults = [f"has {own} {what}, but the scan has {wanted}" for what, own, wanted in sizes if own != wanted]
    own_nm, wanted_nm = cube.stored_wavelengths_nm, scan.stored_wavelengths_nm
    if not faults and own_nm is not None and wanted_nm is not None:
        worst = np.argmax(np.abs(own_nm - wanted_nm))
        if abs(own_nm[worst] - wanted_nm[worst]) > _WAVELENGTH_TOLERANCE_NM:
            faults.append(f"has a band at {own_nm[worst]:g} nm where the scan has {wanted_nm[worst]:g} nm")
    if faults:
        raise InputError(
            "reference_mismatch",
            f"The {role} reference {cube.stored.name} {faults[0]}. Attach references taken with the scan's "
            "camera settings.",
        )


def _mean_line(cube: Cube) -> NDArray[np.float32]:
    in_line = cube.width * cube.bands
    plain = cube.stored.dtype.kind != "f" and cube.stored.ignore_value is None
    total, count = np.zeros_like(cube.raw(slice(0, 1))[0], np.float64), np.zeros(1)
    for lines, _ in cube.blocks(ALL, in_line, min(_BLOCK_VALUES, _EXACT_SUM_LINES * in_line)):
        raw = cube.raw(lines)
        missing = None if plain else cube.missing(raw)
        total += (raw if missing is None else np.where(missing, 0, raw)).sum(axis=0, dtype=np.float32)
        count = count + len(raw) - (0 if missing is None else missing.sum(axis=0))
    gain, offset = cube.gain_and_offset()
    with np.errstate(invalid="ignore"):
        return ((total / count).astype(np.float32) * gain + offset)[None]


def check_exposure(dark: Reference | None, served: Cube) -> None:
    if dark and not _same_exposure(dark.cube, served):
        raise InputError(
            "exposure_mismatch",
            f"{served.stored.name} has exposure {served.stored.exposure:g}, but the dark reference "
            f"{dark.name} has {dark.cube.stored.exposure:g}. Attach a dark taken at each exposure (the "
            "white's is named WHITEDARKREF), or take all at one exposure.",
        )


def exposure_ratio(
    scan: Cube, white: Reference, dark: Reference | None, white_dark: Reference | None
) -> float:
    """The white's exposure over the scan's. Dark current does not scale, so each needs a dark of its own."""
    check_exposure(dark, scan)
    own, whites = scan.stored.exposure, white.cube.stored.exposure
    if own is None or whites is None or _same_exposure(scan, white.cube):
        return 1.0
    if dark is None or white_dark is None:
        raise InputError(
            "exposure_mismatch",
            f"The scan has exposure {own:g} and the white reference {white.name} has {whites:g}. That needs "
            "a dark taken at each exposure (the white's is named WHITEDARKREF). Attach both, or a white "
            "taken at the scan's exposure.",
        )
    check_exposure(white_dark, white.cube)
    return whites / own


def _same_exposure(first: Cube, second: Cube) -> bool:
    one, other = first.stored.exposure, second.stored.exposure
    return one is None or other is None or math.isclose(one, other, rel_tol=_EXPOSURE_TOLERANCE)


def judge_white(
    white: Reference, dark: Reference | None, stated_level: float | None
) -> tuple[NDArray[np.float32], list[Check]]:
    """For each band, the least white − dark that counts as a measurement; and the failed checks."""
    whites = np.nan_to_num(white.typical).reshape(-1, white.cube.bands)
    darks = np.zeros_like(whites) if dark is None else np.nan_to_num(dark.typical).reshape(whites.shape)
    span = whites - darks
    # Some columns tell a band's level, and the upper quartile holds for a tile narrower than the view.
    some = np.sort(span[:: max(1, len(span) // 32)], axis=0)
    typical = some[len(some) * 3 // 4]
    signal, dark_level = float(typical.max()), abs(float(darks.mean()))
    if dark and span.mean() < -0.1 * dark_level:
        raise InputError(
            "swapped_references",
            f"The white reference {white.name} is darker than the dark reference {dark.name}. They are "
            "probably swapped: attach them the other way round.",
        )
    if signal <= 0.1 * dark_level:
        raise InputError(
            "weak_reference",
            f"The white reference {white.name} is no brighter than the dark. Take it again with the lamp on, "
            "the lens uncapped and the white tile in view.",
        )
    floor = np.maximum(0.1 * typical, 0.002 * signal).astype(np.float32)
    checks = []
    is_counts = white.cube.stored.dtype.kind != "f" and white.cube.stored.gains is None
    # Averaged or converted counts are saved as floats, and saturate all the same.
    can_saturate = white.cube.stored.gains is None and (is_counts or white.highest > _SMALLEST_SENSOR)
    level = stated_level or (full_scale(white.highest) if can_saturate else np.inf)
    if (saturated := np.mean((whites >= level - 0.5) & (span > 0))) > 0.01:
        detail = f"{saturated:.0%} of the white reference {white.name} is saturated."
        checks.append(Check("saturated_reference", f"{detail} Shorten the exposure and take it again."))
    if signal < dark_level or (is_counts and white.cube.stored.dtype.itemsize > 1 and signal < 200):
        detail = f"The white reference {white.name} is at most {signal:.0f} counts above the dark."
        checks.append(Check("weak_reference", f"{detail} Check the lamp and exposure, and take it again."))
    elif (dead := np.mean(span <= floor)) > 0.15:
        detail = f"In {dead:.0%} of its values, the white reference {white.name} is hardly above the dark."
        checks.append(Check("weak_reference", f"{detail} Check that the white tile fills the camera's view."))
    return floor, checks
