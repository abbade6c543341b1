"""Masks saved as numbers: .npy, .mat and ENVI classification images."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.readers import matlab
from datasets.readers.envi import stored_values
from datasets.readers.envi_header import read_header
from datasets.readers.stored import decoding
from datasets.regions.colours import Colour
from datasets.regions.images import picture_mask
from datasets.regions.mask import Mask, mask_of_values, require_size


def read_npy(file: NamedFile, height: int, width: int, expected: Sequence[Colour]) -> Mask:
    with decoding(file.name, "a .npy array of plain numbers (pickled objects are never loaded)"):
        values = np.lib.format.open_memmap(file.path, mode="r")
    return _mask_of(file.name, values, height, width, expected)


def read_mat(file: NamedFile, height: int, width: int, expected: Sequence[Colour]) -> Mask:
    shapes = matlab.shapes_in(file)
    planes = {name: shape for name, shape in shapes.items() if shape[2:] in ((), (1,), (3,))}
    fitting = [name for name, shape in planes.items() if shape[:2] == (height, width)]
    if len(planes) == 1:
        require_size(file.name, next(iter(planes.values())), height, width)
    if len(fitting) != 1:
        held = ", ".join(f"{name} {' × '.join(map(str, shape))}" for name, shape in list(shapes.items())[:8])
        raise InputError(
            "ambiguous_files" if fitting else "wrong_mask_size",
            f"{file.name} holds {held or 'no array'}. Save one array of the scan's {height} × {width}, with "
            "a number for each class.",
        )
    return _mask_of(file.name, matlab.load_variable(file, fitting[0]), height, width, expected)


def read_classification(header_file: NamedFile, data: NamedFile, height: int, width: int) -> Mask:
    header = read_header(header_file)
    require_size(data.name, (header.whole("lines"), header.whole("samples")), height, width)
    if header.whole("bands") not in (1, 3):
        raise _not_a_plane(data.name, (height, width, header.whole("bands")))
    mask = _mask_of(data.name, stored_values(header, data), height, width, ())
    names = [name.strip() for name in (header.text("class names") or "").split(",")]
    parts = [min(255, int(part)) for part in re.findall(r"\d{1,3}", header.text("class lookup") or "")]
    colours = dict(enumerate(zip(parts[::3], parts[1::3], parts[2::3], strict=False)))
    for at, mark in enumerate(mask.marks):
        if mark.value is not None and mark.colour is None:
            name = dict(enumerate(names)).get(mark.value) or None
            is_blank = (name or "").lower() in ("unclassified", "masked pixels", "background")
            mask.marks[at] = replace(mark, name=name, colour=colours.get(mark.value), is_blank=is_blank)
    return mask


def _mask_of(name: str, values: NDArray[Any], height: int, width: int, expected: Sequence[Colour]) -> Mask:
    if values.ndim == 3 and 1 in (values.shape[0], values.shape[2]):
        values = values[..., 0] if values.shape[2] == 1 else values[0]
    is_picture = values.ndim == 3 and values.shape[2] in (3, 4) and values.dtype == np.uint8
    if values.dtype.kind not in "buif" or not (values.ndim == 2 or is_picture):
        raise _not_a_plane(name, values.shape)
    require_size(name, values.shape, height, width)
    return (
        picture_mask(name, Image.fromarray(values), expected) if is_picture else mask_of_values(name, values)
    )


def _not_a_plane(name: str, shape: tuple[int, ...]) -> InputError:
    return InputError(
        "not_a_mask",
        f"{name} holds an array of shape {shape}. A mask has one number for each pixel: height × width.",
    )
