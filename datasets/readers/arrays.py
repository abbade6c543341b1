"""Bare arrays do not say which axis holds the bands."""

from datasets.problems import InputError
from datasets.scan_settings import ScanSettings

_AXES = {"first": (1, 2, 0), "middle": (0, 2, 1), "last": (0, 1, 2)}


def cube_axes(
    name: str, shape: tuple[int, ...], settings: ScanSettings, wavelength_count: int | None = None
) -> tuple[tuple[int, int, int], str]:
    """The array's axes in the order height, width, band, and a note that says so."""
    if len(shape) != 3:
        raise InputError(
            "not_a_cube",
            f"{name} holds an array of shape {shape}. A cube has three axes: height, width, band.",
        )
    count = wavelength_count or len(settings.wavelengths_nm or ())
    fitting = (place for place in ("last", "first", "middle") if shape[_AXES[place][2]] == count)
    place = next(fitting, "last") if settings.band_axis is None else settings.band_axis
    note = f"The array's {place} axis was read as the bands; the setting band_axis changes that."
    return _AXES[place], note
