"""Which images, by their names alone, are photos, and which could be the bands of a cube."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import PurePosixPath

from datasets.modality import names_a_photo
from datasets.readers import BAND_IMAGES

_NAMED_BAND = re.compile(
    r"(\d+(?:[.,]\d+)?)[ _]?nm|(?<![a-z])(?:band|wl|channel|ch|wavelength)[ _-]?(\d+)", re.I
)
_MASK = re.compile(r"(^|/)(masks?|annotations?|gt|ground[ _-]?truth)/[^/]*$|[ _.-](mask|gt)\.\w+$", re.I)
_CAMERA_RANGE_NM = (200, 2600)


def is_image(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in BAND_IMAGES.suffixes


def is_mask(name: str) -> bool:
    return bool(_MASK.search(name))


def says_bands(names: Iterable[str]) -> bool:
    """Each name has a wavelength or a band number of its own."""
    marks = [tuple(_NAMED_BAND.findall(PurePosixPath(name).stem)) for name in names]
    return all(marks) and len(set(marks)) == len(marks)


def may_be_a_band(name: str) -> bool:
    """For one image that a person names: its siblings count only if it is called 550nm, band7 or 550."""
    return says_bands([name]) or bool(re.fullmatch(r"[1-9]\d{2,3}(\.\d+)?", PurePosixPath(name).stem))


def could_be_bands(names: Sequence[str]) -> bool:
    """For a series of numbered images. Bands are seldom JPEGs, and count from the start without a gap, or are
    wavelengths; photos may be numbered in any way."""
    if says_bands(names):
        return True
    if names[0].lower().endswith((".jpg", ".jpeg")) or names_a_photo(names[0]):
        return False
    if re.search(r"\d[ _]?nm", PurePosixPath(names[0]).stem, re.I):  # many fruit through one filter
        return False
    found = [re.findall(r"\d+(?:\.\d+)?", PurePosixPath(name).stem) for name in names]
    columns = [sorted(map(float, column)) for column in zip(*found, strict=False)]
    return any(_counts_bands(numbers) for numbers in columns if len(set(numbers)) == len(names))


def _counts_bands(numbers: list[float]) -> bool:
    if all(high - low == 1 for low, high in pairwise(numbers)):
        return numbers[0] <= 1
    return _CAMERA_RANGE_NM[0] <= numbers[0] and numbers[-1] <= _CAMERA_RANGE_NM[1]
