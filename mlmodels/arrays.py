"""Scans from arrays in memory, as a camera's driver hands them over. Nothing is copied. Light."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from datasets.captures import Capture
from datasets.files import HeldArray, NamedFile
from datasets.photos.decoding import Header
from datasets.photos.photo import Photo
from datasets.problems import InputError
from datasets.scan_settings import ScanSettings
from datasets.scans import PhotoScan, Scan, open_scan

_NAME = "The array"


def cube_scan(
    values: NDArray[Any],
    settings: ScanSettings,
    *,
    white: ArrayLike | None = None,
    dark: ArrayLike | None = None,
    wavelengths_nm: ArrayLike | None = None,
) -> Scan:
    """`values` is height, width, band. A reference may also be one line (width, band), or one spectrum."""
    if values.ndim != 3:
        raise InputError(
            "not_a_cube",
            f"{_NAME} has the shape {values.shape}. Give height, width, band. "
            "Rows of spectra go to predict_spectra.",
        )
    # The settings describe the dataset's files, and an array may have been calibrated or turned since.
    changes: dict[str, object] = {"band_axis": "last"}
    if white is not None:
        changes["units"] = "counts"
    elif values.dtype.kind == "f" and (settings.units == "reflectance" or not settings.white_panel):
        changes["units"] = "auto"
    if wavelengths_nm is not None:
        grid = np.asarray(wavelengths_nm, float)
        if grid.shape != values.shape[2:] or not np.isfinite(grid).all():
            raise InputError(
                "bad_wavelengths",
                f"{_NAME} has {values.shape[2]} bands on its last axis. Give one wavelength for each, "
                "and the axes as height, width, band.",
            )
        changes["wavelengths_nm"] = grid.tolist()

    def reference(role: str, given: ArrayLike | None) -> tuple[NamedFile, ...]:
        if given is None:
            return ()
        array = np.asarray(given)
        if array.ndim < 3 and array.shape == values.shape[3 - array.ndim :]:
            lines = len(values) if settings.reference_mode == "frame" else 1
            array = np.broadcast_to(array, (lines, *values.shape[1:]))
        return (_held(role, array),)

    capture = Capture(_NAME, (_held("array", values),), reference("white", white), reference("dark", dark))
    return open_scan(capture, settings.model_copy(update=changes))


def photo_scan(values: NDArray[Any], settings: ScanSettings) -> Scan:
    """A colour photo (height, width, RGB), or an X-ray (height, width)."""
    is_picture = values.ndim == 2 or (values.ndim == 3 and values.shape[2] in (1, 3))
    if not (is_picture and values.size and values.dtype.kind in "uf" and np.isfinite(values).all()):
        raise InputError(
            "not_a_photo",
            f"{_NAME} holds {values.dtype.name} in the shape {values.shape}. Give a photo as height, width, "
            "RGB or an X-ray as height, width, in unsigned integers or finite floats.",
        )
    return PhotoScan(_NAME, _HeldPhoto(np.atleast_3d(values), settings.saturation_level), settings)


def _held(name: str, array: NDArray[Any]) -> HeldArray:
    return HeldArray(f"{name}.npy", Path(), array)


class _HeldPhoto(Photo):
    def __init__(self, values: NDArray[Any], full_scale: float | None) -> None:
        self.file, (self.height, self.width, bands) = _held("array", values), values.shape
        self.header = Header("npy", self.height, self.width, values.dtype, bands == 3, 1)
        self._stated, self._stated_scale, self._decoded = None, full_scale, {1: values}
