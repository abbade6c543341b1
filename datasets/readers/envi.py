"""ENVI: a text header beside raw values, which are mapped rather than read."""

import gzip
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.files import NamedFile
from datasets.limits import MIB
from datasets.problems import InputError
from datasets.readers.envi_header import Header, read_header
from datasets.readers.stored import StoredCube, check_size, decoding, spool
from datasets.scan_settings import ScanSettings

_DATA_TYPES = {1: "u1", 2: "i2", 3: "i4", 4: "f4", 5: "f8", 12: "u2", 13: "u4", 14: "i8", 15: "u8"}
_COMPLEX_TYPES = (6, 9)
_FILE_AXES = {"bsq": (2, 0, 1), "bil": (0, 2, 1), "bip": (0, 1, 2)}  # of height, width, band
_EXPOSURE_KEYS = (
    "tint",
    "tint1",
    ";exposure (ms)",
    "exposure time",
    "exposure",
    "integration time",
    "shutter",
)
_DEFLATE_BEST_RATIO = 1040


@dataclass(frozen=True)
class _Layout:
    shape: tuple[int, int, int]
    dtype: np.dtype[Any]
    axes: tuple[int, int, int]
    offset: int
    compressed: bool

    @property
    def file_bytes(self) -> int:
        return self.offset + math.prod(self.shape) * self.dtype.itemsize


def read(files: Sequence[NamedFile], settings: ScanSettings) -> StoredCube:
    headers = [file for file in files if file.name.lower().endswith(".hdr")]
    data_files = [file for file in files if file not in headers]
    if len(headers) > 1 or len(data_files) > 1:
        names = ", ".join(file.name for file in files)
        raise InputError("ambiguous_files", f"Send one header and its one data file, not all of {names}.")
    header = read_header(headers[0])
    layout = _layout(header)
    bands = layout.shape[2]
    wavelengths = header.for_each_band("wavelength", bands)
    if not data_files:
        raise InputError(
            "missing_data_file", f"{header.name} came without its data file. Send both together."
        )
    data = data_files[0]
    _check_length(header, data, layout)

    # A list that marks no band as bad says the same at any length, and some cameras miscount it.
    has_bad_band = not re.fullmatch(r"[\s,]*(1(\.0*)?([\s,]+|$))*", header.text("bbl") or "")
    flags = header.for_each_band("bbl", bands) if has_bad_band else None
    gains = header.for_each_band("data reflectance gain values", bands)
    kind = "data" if gains is None or not gains.any() else "data reflectance"
    scale = header.number("reflectance scale factor")
    if scale is not None and not (scale == 0 or 1e-9 <= scale <= 1e12):
        raise header.refusal("reflectance scale factor", "a positive number")
    bits = header.hint("bit depth")
    return StoredCube(
        name=data.name,
        shape=layout.shape,
        dtype=layout.dtype,
        load=lambda: _load(header, data, layout),
        wavelengths=_in_band_names(header, bands) if wavelengths is None else wavelengths,
        wavelength_unit="nm" if wavelengths is None else _wavelength_unit(header),
        good_bands=None if flags is None else flags != 0,
        gains=header.for_each_band(f"{kind} gain values", bands),
        offsets=header.for_each_band(f"{kind} offset values", bands),
        reflectance_scale=1.0 if kind == "data reflectance" else scale or None,
        ignore_value=header.number("data ignore value"),
        saturation_level=header.hint("ceiling") or (2**bits - 1 if bits in (8, 10, 12, 14) else None),
        exposure=header.hint(*_EXPOSURE_KEYS) or _exposure_in_description(header),
    )


def stored_values(header: Header, data: NamedFile) -> NDArray[Any]:
    """Lines, samples and bands as stored, of an image or a spectral library."""
    layout = _layout(header, library_allowed=True)
    _check_length(header, data, layout)
    return _load(header, data, layout)


def _layout(header: Header, *, library_allowed: bool = False) -> _Layout:
    file_type = (header.text("file type") or "").lower()
    if "spectral library" in file_type and not library_allowed:
        raise InputError(
            "not_a_cube", f"{header.name} is an ENVI spectral library, not an image. Send a scan instead."
        )
    if "tif" in file_type:
        raise InputError(
            "not_a_cube",
            f"{header.name} only annotates a TIFF file and describes no raw data. Send the TIFF.",
        )
    shape = (header.whole("lines"), header.whole("samples"), header.whole("bands"))
    data_type = header.whole("data type")
    if data_type in _COMPLEX_TYPES:
        raise InputError(
            "unsupported_data_type",
            f"{header.name} holds complex numbers (data type {data_type}). Export the cube as real values.",
        )
    if data_type not in _DATA_TYPES:
        raise header.refusal("data type", f"one of {', '.join(map(str, _DATA_TYPES))}")
    for key in ("byte order", "file compression"):
        if header.whole(key, 0) > 1:
            raise header.refusal(key, "0 or 1")
    interleave = (header.text("interleave") or ("bsq" if shape[2] == 1 else "")).lower()
    if interleave not in _FILE_AXES:
        raise header.refusal("interleave", "bil, bip or bsq")
    for key in ("major frame offsets", "minor frame offsets"):
        if re.search("[1-9]", header.text(key) or ""):
            raise InputError(
                "unsupported_frame_offsets",
                f"{header.name} has non-zero `{key}`. Export the cube without padding between frames.",
            )
    dtype = np.dtype("<>"[header.whole("byte order", 0)] + _DATA_TYPES[data_type])
    check_size(header.name, shape, dtype)
    compressed = header.whole("file compression", 0) == 1
    return _Layout(shape, dtype, _FILE_AXES[interleave], header.whole("header offset", 0), compressed)


def _check_length(header: Header, data: NamedFile, layout: _Layout) -> None:
    size = data.path.stat().st_size
    with data.path.open("rb") as stream:
        if not layout.compressed:
            stream.seek(min(size, layout.file_bytes))
            if size < layout.file_bytes or stream.read(3) not in (b"", b"\n", b"\r", b"\r\n"):
                raise _wrong_size(header, data, layout, f"has {size} bytes")
            return
        if size < 18 or stream.read(2) != b"\x1f\x8b":
            raise InputError(
                "unreadable_file", f"{header.name} says `file compression = 1`, but {data.name} is not gzip."
            )
        stream.seek(-4, 2)  # gzip ends with its unpacked length, modulo 2³²
        unpacked = int.from_bytes(stream.read(4), "little")
    if (unpacked - layout.file_bytes) % 2**32 > 2 or layout.file_bytes > size * _DEFLATE_BEST_RATIO:
        raise _wrong_size(header, data, layout, f"is cut short or unpacks to {unpacked} bytes")


def _wrong_size(header: Header, data: NamedFile, layout: _Layout, found: str) -> InputError:
    height, width, bands = layout.shape
    return InputError(
        "wrong_data_size",
        f"{data.name} {found}, but {header.name} implies {layout.file_bytes} bytes ({height} lines × {width} "
        f"samples × {bands} bands of {layout.dtype.name}, offset {layout.offset}). The file is truncated or "
        "belongs to another header: copy both again.",
    )


def _load(header: Header, data: NamedFile, layout: _Layout) -> NDArray[Any]:
    shape = tuple(layout.shape[axis] for axis in layout.axes)
    if not layout.compressed:
        with data.path.open("rb") as stream:
            return np.memmap(stream, layout.dtype, "r", layout.offset, shape).transpose(
                np.argsort(layout.axes)
            )
    values = spool(shape, layout.dtype)
    room = values.reshape(-1).view(np.uint8)
    with decoding(data.name, "gzip data"), gzip.open(data.path) as stream:
        stream.seek(layout.offset)
        filled = sum(stream.readinto(room[at : at + MIB].data) for at in range(0, len(room), MIB))
        if filled < len(room) or len(stream.read(3)) > 2:
            raise _wrong_size(header, data, layout, "unpacks to another size")
    return values.transpose(np.argsort(layout.axes))


def _wavelength_unit(header: Header) -> str | None:
    # Infrared microscopes name the unit only in the plot's axis title.
    if (header.text("z plot titles") or "").lower().startswith("wavenumber"):
        return header.text("wavelength units") or "wavenumber"
    return header.text("wavelength units") or header.text("wavelength unit")


def _in_band_names(header: Header, bands: int) -> NDArray[np.float64] | None:
    """GDAL moves wavelengths into names such as `450.5 Nanometers`."""
    found = re.findall(
        r"(?<![\d.])(\d{3,5}(?:\.\d+)?) ?(?:nm|nanomet)", header.text("band names") or "", re.I
    )
    return np.array([float(number) for number in found]) if len(found) == bands else None


def _exposure_in_description(header: Header) -> float | None:
    found = re.search(r"integration time = ([1-9]\d{0,12})", header.text("description") or "", re.I)  # HySpex
    return float(found[1]) if found else None
