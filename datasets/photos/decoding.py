"""An image file's pixels, upright and at their full depth."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps

from datasets import limits
from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.readers.stored import check_whole_read, decoding
from datasets.readers.tiff import is_tiff

_KIND = "a JPEG, PNG, TIFF or BMP image"
_FORMATS = ["JPEG", "PNG", "TIFF", "BMP", "PPM"]
_DEEP_GREY = {"I;16": "u2", "I;16L": "u2", "I;16B": "u2", "I": "i4", "F": "f4"}
_SIDEWAYS = (5, 6, 7, 8)  # EXIF orientations


@dataclass(frozen=True)
class Header:
    format: str
    height: int  # upright
    width: int
    dtype: np.dtype[Any]
    stores_colour: bool
    orientation: int
    is_streamed: bool = False  # a baseline JPEG, which decodes small in little memory


def read_header(file: NamedFile) -> Header:
    with decoding(file.name, _KIND):
        header = _tiff_header(file) if is_tiff(file) else _pillow_header(file)
    pixels = header.height * header.width
    if not pixels:
        raise InputError("empty_cube", f"{file.name} has no pixels.")
    if pixels > limits.MAX_PHOTO_PIXELS or max(header.height, header.width) > limits.MAX_SIDE:
        raise _too_large(file)
    if header.dtype.kind not in "uif":
        raise InputError("unsupported_data_type", f"{file.name} holds {header.dtype.name} values.")
    check_whole_read(
        file.name, pixels * header.dtype.itemsize * (4 if header.stores_colour else 1), "Shrink the image."
    )
    return header


def _too_large(file: NamedFile) -> InputError:
    return InputError(
        "too_large",
        f"{file.name} has more than {limits.MAX_PHOTO_PIXELS:,} pixels, or a side of more than "
        f"{limits.MAX_SIDE:,}. Crop or shrink it.",
    )


def _pillow_header(file: NamedFile) -> Header:
    try:
        image = Image.open(file.path, formats=_FORMATS)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_large(file) from None
    with image:
        # A PNG's own getexif() decodes every pixel, in case the tags come last.
        orientation = Image.Image.getexif(image).get(ExifTags.Base.Orientation, 1)
        is_deep = image.format == "PNG" and ";16" in str(image.tile[0].args)
        is_jpeg = image.format in ("JPEG", "MPO")
        width, height = image.size[::-1] if orientation in _SIDEWAYS else image.size
        return Header(
            "jpeg" if is_jpeg else str(image.format).lower(),
            height,
            width,
            np.dtype("u2" if is_deep else _DEEP_GREY.get(image.mode, "u1")),
            image.mode not in ("1", "L", "LA", *_DEEP_GREY),
            orientation,
            is_jpeg and not image.info.get("progressive"),
        )


def _tiff_header(file: NamedFile) -> Header:
    import tifffile

    with tifffile.TiffFile(file.path) as tiff:
        page = tiff.pages.first
        orientation, size = int(page.tags.valueof("Orientation", 1)), (page.imagelength, page.imagewidth)
        height, width = size[::-1] if orientation in _SIDEWAYS else size
        dtype = np.dtype("u1" if page.bitspersample <= 8 else page.dtype)
        check_whole_read(file.name, max(page.nbytes, math.prod(page.chunks) * dtype.itemsize), "Shrink it.")
        return Header("tiff", int(height), int(width), dtype, page.photometric > 1, orientation)


def decode(file: NamedFile, header: Header, shrink: int = 1) -> NDArray[Any]:
    """Height, width, and one or three channels. A JPEG comes out up to `shrink` times smaller."""
    with decoding(file.name, _KIND):
        if header.dtype == np.uint8 or not (header.stores_colour or header.format == "tiff"):
            values = _by_pillow(file, header, shrink)
        elif header.format == "tiff":
            values = _deep_tiff(file, header)
        else:
            values = _upright(_by_opencv(file), header.orientation)
        if header.format != "jpeg" and values.shape[:2] != (header.height, header.width):
            raise ValueError("the pixels differ in size from the header")
        return _over_black(np.atleast_3d(values))


def _by_pillow(file: NamedFile, header: Header, shrink: int) -> NDArray[Any]:
    with Image.open(file.path, formats=_FORMATS) as image:
        image.draft(None, (max(1, image.width // shrink), max(1, image.height // shrink)))
        if header.orientation != 1:
            ImageOps.exif_transpose(image, in_place=True)
        if image.mode in _DEEP_GREY:
            return np.asarray(image).astype(header.dtype, copy=False)
        mode = ("RGB" if header.stores_colour else "L") + "A" * image.has_transparency_data
        return np.asarray(image if image.mode == mode else image.convert(mode))


def _by_opencv(file: NamedFile) -> NDArray[Any]:
    """Pillow keeps only 8 bits of a colour image."""
    import cv2

    values = cv2.imdecode(np.fromfile(file.path, np.uint8), cv2.IMREAD_UNCHANGED)
    if values is None:
        raise ValueError("OpenCV cannot decode it")
    return values if values.ndim == 2 else values[..., [2, 1, 0, 3][: values.shape[2]]]


def _deep_tiff(file: NamedFile, header: Header) -> NDArray[Any]:
    import tifffile

    with tifffile.TiffFile(file.path) as tiff:
        page = tiff.pages.first
        is_plain = page.bitspersample % 16 == 0 and page.predictor < 3
        if is_plain and page.compression in tifffile.TIFF.DECOMPRESSORS:
            values = page.asarray()
            values = np.moveaxis(values, 0, 2) if page.axes == "SYX" else values
            values = _upright(values, header.orientation)
        else:
            values = _by_opencv(file)  # which brings LZW and packed bits, and turns a TIFF upright itself
        if page.photometric == tifffile.PHOTOMETRIC.MINISWHITE and values.dtype.kind == "u":
            return (2 ** int(values.max()).bit_length() - 1) - values
        return values


def _upright(values: NDArray[Any], orientation: int) -> NDArray[Any]:
    values = values.swapaxes(0, 1) if orientation in _SIDEWAYS else values
    return values[:: -1 if orientation in (3, 4, 7, 8) else 1, :: -1 if orientation in (2, 3, 6, 7) else 1]


def _over_black(values: NDArray[Any]) -> NDArray[Any]:
    """What lies under a transparent pixel is arbitrary. An alpha that is the same everywhere is padding."""
    if values.shape[2] in (1, 3):
        return values
    colour, alpha = values[..., :-1], values[..., -1:]
    if alpha.min() == alpha.max():
        return colour
    cover = np.divide(alpha, alpha.max(), dtype=np.float32)
    return np.multiply(colour, cover, out=np.empty(colour.shape, values.dtype), casting="unsafe")
