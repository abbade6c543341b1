"""A file's wavelengths, in whatever unit, as nanometres."""

import re

import numpy as np
from numpy.typing import NDArray

from datasets.problems import InputError
from datasets.readers.stored import StoredCube
from datasets.scan_settings import ScanSettings

# A micro sign saved as Latin-1 arrives as the replacement character.
_UNIT_SPELLINGS = {
    "nm": r"nm|nanomet(er|re)s?",
    "um": r"[uµμ\ufffd]m|micromet(er|re)s?|microns?",
    "cm-1": r"wavenumbers?.*|cm\^?-1|1/cm",
    "unknown": r"|unknown|unspecified|none|<unspecified>",
}
_CAMERA_RANGE_NM = (180, 16_000)


def stored_wavelengths_nm(
    stored: StoredCube, settings: ScanSettings
) -> tuple[NDArray[np.float64] | None, list[str]]:
    """One wavelength for each stored band, in the file's order, and notes on what was assumed."""
    own, notes = _own_wavelengths(stored, settings)
    if own is not None:
        return own, notes
    if settings.wavelengths_nm is None:
        return None, [
            *notes,
            "No wavelengths are known, so bands go by number; wavelengths_nm can give them.",
        ]
    if len(settings.wavelengths_nm) != stored.shape[2]:
        return None, [
            *notes,
            f"The scan settings list {len(settings.wavelengths_nm)} wavelengths, but the scan has "
            f"{stored.shape[2]} bands, so bands go by number.",
        ]
    return np.array(settings.wavelengths_nm), [*notes, "The wavelengths come from the scan settings."]


def _own_wavelengths(
    stored: StoredCube, settings: ScanSettings
) -> tuple[NDArray[np.float64] | None, list[str]]:
    values = stored.wavelengths
    if values is None:
        return None, []
    stated = (stored.wavelength_unit or "").strip("\"'[]() ").lower()
    spelled = (unit for unit, spelling in _UNIT_SPELLINGS.items() if re.fullmatch(spelling, stated))
    unit = next(spelled, None) if settings.wavelength_unit is None else settings.wavelength_unit
    if unit is None:
        return None, [f"The file's wavelength unit, {stated[:40]!r}, is not a length."]
    is_count = len(values) > 1 and values[0] in (0, 1) and (np.diff(values) == 1).all()
    if is_count or not ((values > 1e-6) & (values < 1e9)).all() or (len(values) > 1 and np.ptp(values) == 0):
        return None, ["The file's wavelengths are only band numbers or placeholders."]
    if unit == "cm-1":
        return 1e7 / values, ["Wavenumbers were converted to nanometres."]
    low, high = _CAMERA_RANGE_NM
    for name, nanometres in (("nanometres", values), ("micrometres", np.round(values * 1000, 6))):
        if unit == "unknown" and low <= nanometres.min() and nanometres.max() <= high:
            return nanometres, [
                f"The wavelengths state no unit and were read as {name}; see wavelength_unit."
            ]
    if unit == "unknown":
        return None, ["The file's wavelengths state no unit and fit no camera; wavelength_unit can give it."]
    nanometres = values if unit == "nm" else np.round(values * 1000, 6)
    if nanometres.max() < 100 or nanometres.min() > 100_000:
        raise InputError(
            "bad_wavelengths",
            f"The wavelengths of {stored.name} run from {values.min():g} to {values.max():g} {unit}, which "
            "no camera sees. Correct the header's unit, or set wavelength_unit in the scan settings.",
        )
    return nanometres, []
