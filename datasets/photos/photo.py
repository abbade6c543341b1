"""One image, as a colour photo of three bands or an X-ray of one."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from datasets.files import NamedFile
from datasets.fruit import Box
from datasets.modality import MODALITY_NAMES, Modality
from datasets.photos.decoding import decode, read_header
from datasets.problems import InputError
from datasets.readers import BAND_IMAGES, Description
from datasets.readers.tiff import is_one_picture, is_tiff

_SENSOR_LEVELS = (255, 1023, 4095, 16383, 65535)
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_GREY_WITHIN = 0.01  # of full scale: JPEG leaves a trace of colour in grey
_GLANCE_SIDE = 256
_QUICK_PIXELS = 2**21
_WINDOW = (0.001, 0.999)  # the quantiles shown as black and white


def is_photo(files: Sequence[NamedFile]) -> bool:
    if len(files) != 1 or PurePosixPath(files[0].name).suffix.lower() not in BAND_IMAGES.suffixes:
        return False
    return not is_tiff(files[0]) or is_one_picture(files[0])


def photo_in(
    files: Sequence[NamedFile], modality: Modality | None, full_scale: float | None = None
) -> "Photo | None":
    """None where the files are a cube. Refuses files that cannot be what they are said to be."""
    if modality != "cube" and is_photo(files):
        return Photo(files[0], modality, full_scale)
    if modality not in ("cube", None):
        raise InputError(
            "wrong_modality",
            f"{files[0].name} is not one picture, so it is no {MODALITY_NAMES[modality]}. Send one JPEG, "
            "PNG, TIFF or BMP at a time, or leave the modality out.",
        )
    return None


class Photo:
    """Only the header is read until pixels are asked for, and a JPEG is decoded no larger than is needed."""

    def __init__(self, file: NamedFile, stated: Modality | None = None, full_scale: float | None = None):
        self.file, self.header = file, read_header(file)
        self.height, self.width = self.header.height, self.header.width
        self._stated, self._stated_scale = stated, full_scale
        self._decoded: dict[int, NDArray[Any]] = {}

    @cached_property
    def modality(self) -> Modality:
        return self._stated or ("xray" if self.is_grey else "rgb")

    @property
    def bands(self) -> int:
        return 3 if self.modality == "rgb" else 1

    @cached_property
    def is_grey(self) -> bool:
        if not self.header.stores_colour:
            return True
        glance = self._glance.astype(np.float32)
        return bool(np.abs(glance - glance[..., :1]).max() <= _GREY_WITHIN * self.full_scale)

    @cached_property
    def full_scale(self) -> float:
        """The stored value that means white. A 12-bit detector's images come in 16-bit files."""
        if self.header.dtype == np.uint8:
            return 255
        highest = float(self._pixels(1).max())
        if self.header.dtype.kind == "f" and highest < 2:
            return max(1, highest)
        if self._stated_scale:
            return max(self._stated_scale, highest)
        return next((level for level in _SENSOR_LEVELS if level >= highest), highest)

    @property
    def notes(self) -> list[str]:
        notes = []
        if self._stated is None and self.modality == "xray":
            notes.append("A grey image is read as an X-ray. If it is a photo, give the modality rgb.")
        if self.header.orientation in range(2, 9):
            notes.append("The image was turned upright, as its orientation tag says.")
        if self.header.dtype != np.uint8:
            notes.append(f"The stored value {self.full_scale:,.6g} was read as white.")
        return notes

    def describe(self, *, quickly: bool = False) -> Description:
        """`quickly` decodes nothing large, so may miss damage, and grey that is stored as colour."""
        header = self.header
        if quickly and not header.is_streamed and self.height * self.width > _QUICK_PIXELS:
            modality, notes = self._stated or ("rgb" if header.stores_colour else "xray"), []
        else:
            self._glance  # noqa: B018 (refuses a damaged file)
            modality, notes = self.modality, self.notes
        bands = 3 if modality == "rgb" else 1
        return Description(
            header.format, self.height, self.width, bands, None, header.dtype.name, notes, modality
        )

    def stored(self) -> NDArray[Any]:
        """Every pixel, in the modality's bands and the file's own type."""
        return self._in_bands(self._pixels(1))

    def picture(self, longest: int | None = None, box: Box | None = None) -> NDArray[np.float32]:
        box = box or Box(0, 0, self.height, self.width)
        shrink = max(1.0, max(box.height, box.width) / longest) if longest else 1.0
        size = (max(1, round(box.width / shrink)), max(1, round(box.height / shrink)))
        pixels = self._pixels(shrink)
        down, across = len(pixels) / self.height, pixels.shape[1] / self.width
        top, left = int(box.top * down), int(box.left * across)
        bottom, right = round(box.rows.stop * down), round(box.columns.stop * across)
        part = _resized(pixels[top : max(bottom, top + 1), left : max(right, left + 1)], size)
        return np.divide(self._in_bands(part), self.full_scale, dtype=np.float32)

    def preview(self, longest: int) -> NDArray[np.uint8]:
        """8 bits are shown as they are. Deeper values seldom fill their range, so are stretched over it."""
        values, (low, high) = self.picture(longest), (0.0, 1.0)
        if self.header.dtype != np.uint8:
            low, high = np.quantile(self._glance, _WINDOW) / self.full_scale
            low, high = (0.0, 1.0) if high <= low else (low if self.bands == 1 else 0.0, high)
        values -= low
        values *= 255 / (high - low)
        shades = values.clip(0, 255, out=values).round(out=values).astype(np.uint8)
        return shades if self.bands == 3 else np.repeat(shades, 3, axis=2)

    @cached_property
    def _glance(self) -> NDArray[Any]:
        pixels = self._pixels(max(self.height, self.width) / _GLANCE_SIDE)
        step = max(1, min(pixels.shape[:2]) // _GLANCE_SIDE)
        return pixels[::step, ::step]

    def _pixels(self, shrink: float) -> NDArray[Any]:
        """At least 1/shrink of the full size. It depends on nothing that was asked for before."""
        by = max(one for one in (1, 2, 4, 8) if one <= max(1, shrink)) if self.header.format == "jpeg" else 1
        if by not in self._decoded:
            values = decode(self.file, self.header, by)
            if values.dtype.kind == "f":
                values = np.nan_to_num(values.clip(-1e30, 1e30).astype(np.float32), copy=False)
            if values.dtype.kind != "u" and (lowest := values.min()) < 0:
                values = np.subtract(values, lowest, dtype=np.float32)
            self._decoded[by] = values
        return self._decoded[by]

    def _in_bands(self, values: NDArray[Any]) -> NDArray[Any]:
        if values.shape[2] == self.bands:
            return values
        if self.bands == 3:
            return np.repeat(values, 3, axis=2)
        return values[..., 1:2] if self.is_grey else (values @ _LUMA)[..., None].astype(values.dtype)


def _resized(values: NDArray[Any], size: tuple[int, int]) -> NDArray[Any]:
    if values.shape[1::-1] == size:
        return values
    is_plain = values.dtype == np.uint8 and values.shape[2] == 3
    planes = [values] if is_plain else (plane.astype(np.float32) for plane in np.moveaxis(values, 2, 0))
    return np.dstack(
        [
            np.asarray(Image.fromarray(one).resize(size, Image.Resampling.BILINEAR, reducing_gap=2))
            for one in planes
        ]
    )
