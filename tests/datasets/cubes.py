"""Writes cubes as cameras do, and opens them again."""

from contextlib import contextmanager

import numpy as np
import pytest

from datasets.local_captures import find_captures
from datasets.problems import InputError
from datasets.scan_settings import ScanSettings
from datasets.scans import open_scan

DATA_TYPES = {"u1": 1, "i2": 2, "i4": 3, "f4": 4, "f8": 5, "u2": 12, "u4": 13, "i8": 14, "u8": 15}
FILE_AXES = {"bsq": (2, 0, 1), "bil": (0, 2, 1), "bip": (0, 1, 2)}
# Unequal sides and distinct values, so that any mix-up of axes shows.
RAMP = (np.arange(5 * 7 * 3).reshape(5, 7, 3) + 300).astype(np.uint16)


def write_cube(header, values=RAMP, extra="", *, data=None, interleave="bil", big_endian=False, offset=0):
    """`data` is the data file's name. Returns the header's path."""
    header.parent.mkdir(parents=True, exist_ok=True)
    height, width, bands = values.shape
    header.write_text(
        f"ENVI\nsamples = {width}\nlines = {height}\nbands = {bands}\nheader offset = {offset}\n"
        f"data type = {DATA_TYPES[values.dtype.str[1:]]}\ninterleave = {interleave}\n"
        f"byte order = {int(big_endian)}\n{extra}\n",
        encoding="utf-8",
    )
    stored = values.transpose(FILE_AXES[interleave.lower()]).astype(
        values.dtype.newbyteorder("<>"[big_endian])
    )
    (header.with_name(data) if data else header.with_suffix(".raw")).write_bytes(
        b"\7" * offset + stored.tobytes()
    )
    return header


def opened(path, **settings):
    (capture,) = find_captures([path])
    return open_scan(capture, ScanSettings(**settings))


def values_of(scan):
    return scan.calibration.correction.read(slice(None), slice(None))


def codes(checks):
    return [check.code for check in checks]


@contextmanager
def refused(code, *words):
    with pytest.raises(InputError) as caught:
        yield
    assert caught.value.code == code, caught.value.detail
    for word in words:
        assert word in caught.value.detail
