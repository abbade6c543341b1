"""One grey image for each band, in the order of the number in its name."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.readers.stored import StoredCube, check_whole_read, decoding, spool
from datasets.readers.tiff import single_image
from datasets.scan_settings import ScanSettings

_FORMATS = ["PNG", "TIFF", "BMP", "JPEG", "PPM"]
_KIND = "an image"
_PEEK_PIXELS = 2**22
_GREY_TYPES = {"L": "u1", "LA": "u1", "I;16": "u2", "I;16L": "u2", "I;16B": "u2", "I": "i4", "F": "f4"}


def read(files: Sequence[NamedFile], settings: ScanSettings) -> StoredCube:
    if len(files) == 1:
        raise single_image(files[0].name)
    numbers, in_nm = _band_numbers(files)
    ordered = [files[index] for index in np.argsort(numbers)]
    numbers = np.sort(numbers)
    layout = _layout(ordered[0])
    for file in ordered[1:]:
        if _layout(file) != layout:
            raise InputError(
                "not_a_cube",
                f"{file.name} differs from {ordered[0].name} in size or depth, so they are not bands of "
                "one scan.",
            )
    height, width, dtype = layout
    if height * width <= _PEEK_PIXELS:
        _pixels(ordered[0])  # refuses a series of colour photos at once
    counted = bool((np.diff(numbers) == 1).all())
    are_wavelengths = in_nm or (numbers[0] >= 200 and not counted)
    if not are_wavelengths and not counted and len(set(np.diff(numbers))) > 1:
        gap = int(np.argmax(np.diff(numbers)))
        raise InputError(
            "missing_band",
            f"A band is missing between {ordered[gap].name} and {ordered[gap + 1].name}. Send every band's "
            "image, or put each wavelength in its name, as in apple_650nm.png.",
        )

    def load() -> NDArray[Any]:
        values = spool((len(ordered), height, width), dtype)
        for file, band in zip(ordered, values, strict=True):
            band[...] = _pixels(file)
        return values.transpose(1, 2, 0)

    return StoredCube(
        name=ordered[0].name,
        shape=(height, width, len(ordered)),
        dtype=dtype,
        load=load,
        wavelengths=numbers if are_wavelengths else None,
        wavelength_unit="nm" if in_nm else None,
    )


def _band_numbers(files: Sequence[NamedFile]) -> tuple[NDArray[np.float64], bool]:
    """The number that tells the files apart, and whether it is marked as nanometres."""
    stems = [PurePosixPath(file.name).stem for file in files]
    for pattern, in_nm in ((r"(\d+(?:[.,]\d+)?)[ _]?nm", True), (r"\d+(?:\.\d+)?", False)):
        found = [re.findall(pattern, stem, re.I) for stem in stems]
        for column in reversed(list(zip(*found, strict=False))):
            numbers = np.array([float(text.replace(",", ".")) for text in column])
            if len(set(numbers)) == len(files):
                return numbers, in_nm
    raise InputError(
        "ambiguous_files",
        f"The names of {files[0].name} and the other images do not give each band a number of its own. "
        "Name them like apple_650nm.png or band_012.png.",
    )


def _layout(file: NamedFile) -> tuple[int, int, np.dtype[Any]]:
    from PIL import Image

    with decoding(file.name, _KIND), Image.open(file.path, formats=_FORMATS) as image:
        if getattr(image, "n_frames", 1) > 1:
            raise InputError(
                "several_captures",
                f"{file.name} has several pages, so is a scan of its own. Send one at a time.",
            )
        check_whole_read(file.name, image.height * image.width * 4, "Crop or bin the images.")
        return image.height, image.width, np.dtype(_GREY_TYPES.get(image.mode, "u1"))


def _pixels(file: NamedFile) -> NDArray[Any]:
    from PIL import Image

    with decoding(file.name, _KIND), Image.open(file.path, formats=_FORMATS) as image:
        if image.mode in _GREY_TYPES:
            return np.atleast_3d(np.asarray(image))[..., 0]
        colour = np.asarray(image.convert("RGB"))
    if (colour != colour[..., :1]).any():
        raise single_image(file.name)
    return colour[..., 0]
