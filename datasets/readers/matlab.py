"""MATLAB's .mat: the classic format through scipy, and v7.3, which is HDF5, through h5py."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.files import NamedFile
from datasets.limits import MAX_BANDS, MIB
from datasets.problems import InputError
from datasets.readers.arrays import cube_axes
from datasets.readers.stored import StoredCube, check_whole_read, decoding, spool
from datasets.scan_settings import ScanSettings

_KIND = "a MATLAB file"
_WAVELENGTH_NAME = re.compile(r"(wave_?lengths?|wave|wl|wvl|wv|lambdas?|bands)(_?nm)?|nm", re.I)
_NUMBER_CLASS = re.compile(r"logical|double|single|u?int(8|16|32|64)")

_Variables = dict[str, tuple[tuple[int, ...], np.dtype[Any]]]  # shapes as MATLAB shows them


def read(files: Sequence[NamedFile], settings: ScanSettings) -> StoredCube:
    (file,) = files
    is_hdf5, variables = _is_hdf5(file), _variables(file)
    name = _cube_name(file, variables)
    shape, dtype = variables[name]
    if not is_hdf5:
        check_whole_read(file.name, math.prod(shape) * dtype.itemsize, "Save it with -v7.3, or as ENVI.")
    vectors = (
        other
        for other, (size, _) in variables.items()
        if _WAVELENGTH_NAME.fullmatch(other) and math.prod(size) in shape and math.prod(size) <= MAX_BANDS
    )
    vector = next(vectors, None)
    wavelengths = None if vector is None else load_variable(file, vector).astype(np.float64).ravel()
    axes, note = cube_axes(file.name, shape, settings, None if wavelengths is None else len(wavelengths))
    return StoredCube(
        name=file.name,
        shape=tuple(shape[axis] for axis in axes),
        dtype=dtype,
        load=lambda: load_variable(file, name).transpose(axes),
        wavelengths=wavelengths if wavelengths is not None and len(wavelengths) == shape[axes[2]] else None,
        notes=(f"The cube is the variable {name}.", note),
    )


def shapes_in(file: NamedFile) -> dict[str, tuple[int, ...]]:
    return {name: shape for name, (shape, _) in _variables(file).items()}


def load_variable(file: NamedFile, name: str) -> NDArray[Any]:
    return _load_hdf5(file, name) if _is_hdf5(file) else _load_classic(file, name)


def _variables(file: NamedFile) -> _Variables:
    with decoding(file.name, _KIND):
        return _list_hdf5(file) if _is_hdf5(file) else _list_classic(file)


def _is_hdf5(file: NamedFile) -> bool:
    with file.path.open("rb") as stream:
        start = stream.read(520)
    return b"\x89HDF" in (start[:4], start[512:516])


def _cube_name(file: NamedFile, variables: _Variables) -> str:
    sizes = {name: math.prod(shape) for name, (shape, _) in variables.items() if len(shape) == 3}
    if not sizes:
        held = ", ".join(f"{name} {shape}" for name, (shape, _) in list(variables.items())[:8])
        raise InputError(
            "not_a_cube",
            f"{file.name} holds no array of height × width × bands{held and f', only {held}'}. Save the cube "
            "as a variable of its own, not inside a struct or cell.",
        )
    largest = [name for name, size in sizes.items() if size > max(sizes.values()) / 2] or list(sizes)
    if len(largest) > 1:
        raise InputError(
            "ambiguous_files",
            f"{file.name} holds several cubes ({', '.join(largest[:8])}). Save each in a file of its own.",
        )
    return largest[0]


def _list_classic(file: NamedFile) -> _Variables:
    from scipy.io import whosmat

    with file.path.open("rb") as stream:
        listed = whosmat(stream)
    return {
        name: (shape, np.dtype(kind.replace("logical", "uint8")))
        for name, shape, kind in listed
        if _NUMBER_CLASS.fullmatch(kind)
    }


def _load_classic(file: NamedFile, name: str) -> NDArray[Any]:
    from scipy.io import loadmat

    with decoding(file.name, _KIND), file.path.open("rb") as stream:
        values = loadmat(stream, variable_names=[name])[name]
    if values.dtype.kind == "c":
        raise InputError("unsupported_data_type", f"{file.name} holds complex numbers. Save real values.")
    return values


def _list_hdf5(file: NamedFile) -> _Variables:
    import h5py

    with h5py.File(file.path, "r", locking=False) as store:
        # Links, external storage and virtual datasets would read other files on this machine.
        items = {
            name: store[name] for name in store if isinstance(store.get(name, getlink=True), h5py.HardLink)
        }
        return {
            name: (item.shape[::-1], item.dtype)
            for name, item in items.items()
            if isinstance(item, h5py.Dataset)
            and item.dtype.kind in "uif"
            and not (item.external or item.is_virtual)
        }


def _load_hdf5(file: NamedFile, name: str) -> NDArray[Any]:
    import h5py

    with decoding(file.name, _KIND), h5py.File(file.path, "r", locking=False) as store:
        item = store[name]
        if item.chunks is None and (offset := item.id.get_offset()) is not None:
            return np.memmap(file.path, item.dtype, "r", offset, item.shape).T
        values = spool(item.shape, item.dtype)
        if item.chunks is not None:
            check_whole_read(file.name, math.prod(item.chunks) * item.dtype.itemsize, "Save it as ENVI.")
        depth = item.chunks[0] if item.chunks else 1
        step = depth * max(1, 32 * MIB // (depth * values[0].nbytes))
        for start in range(0, len(values), step):
            item.read_direct(values, np.s_[start : start + step], np.s_[start : start + step])
        return values.T
