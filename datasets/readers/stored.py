"""What a reader reports: the cube just as its file holds it."""

import math
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets import limits
from datasets.problems import InputError

_SPOOL_ABOVE_BYTES = 64 * limits.MIB


@dataclass(frozen=True, eq=False, kw_only=True)
class StoredCube:
    name: str
    shape: tuple[int, ...]  # height, width, band
    dtype: np.dtype[Any]
    load: Callable[[], NDArray[Any]]  # in that shape, with any strides; a memory map wherever possible
    wavelengths: NDArray[np.float64] | None = None
    wavelength_unit: str | None = None
    good_bands: NDArray[np.bool_] | None = None
    gains: NDArray[np.float64] | None = None
    offsets: NDArray[np.float64] | None = None
    reflectance_scale: float | None = None
    ignore_value: float | None = None
    saturation_level: float | None = None
    exposure: float | None = None  # in the camera's own unit; only ratios are used
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.dtype.kind not in "uif":
            raise InputError(
                "unsupported_data_type",
                f"{self.name} holds {self.dtype.name} values. Save the cube as integers or real numbers.",
            )
        check_size(self.name, self.shape, self.dtype)


def check_size(name: str, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    height, width, bands = shape
    if min(shape) < 1:
        raise InputError("empty_cube", f"{name} is {height} × {width} × {bands}, so it holds no values.")
    for what, found, limit in (
        ("lines", height, limits.MAX_SIDE),
        ("columns", width, limits.MAX_SIDE),
        ("bands", bands, limits.MAX_BANDS),
        ("pixels", height * width, limits.MAX_PIXELS),
        ("values in a line", width * bands, limits.MAX_LINE_VALUES),
        ("bytes", math.prod(shape) * dtype.itemsize, limits.MAX_FILE_BYTES),
    ):
        if found > limit:
            raise InputError(
                "too_large", f"{name} has {found:,} {what}, and the limit is {limit:,}. Crop or bin the scan."
            )


def check_whole_read(name: str, size: int, remedy: str) -> None:
    if size > limits.MAX_WHOLE_READ_BYTES:
        raise InputError(
            "too_large",
            f"{name} can only be decoded in one piece of {size:,} bytes, and the limit for that is "
            f"{limits.MAX_WHOLE_READ_BYTES:,}. {remedy}",
        )


def spool(shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Room for a decoded cube. A large one goes to a nameless temporary file, so memory stays flat."""
    if math.prod(shape) * dtype.itemsize <= _SPOOL_ABOVE_BYTES:
        return np.empty(shape, dtype)
    with tempfile.TemporaryFile() as file:
        return np.memmap(file, dtype, "w+", shape=shape)


@contextmanager
def decoding(name: str, kind: str) -> Iterator[None]:
    """Format libraries fail on damaged bytes with every class of exception; each becomes one refusal."""
    try:
        yield
    except (InputError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:
        raise InputError(
            "unreadable_file", f"{name} is damaged or is not {kind}. Copy or save it again."
        ) from error
