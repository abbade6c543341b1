"""NumPy's .npy, mapped and never unpickled."""

from collections.abc import Sequence

import numpy as np

from datasets.files import HeldArray, NamedFile
from datasets.readers.arrays import cube_axes
from datasets.readers.stored import StoredCube, decoding
from datasets.scan_settings import ScanSettings


def read(files: Sequence[NamedFile], settings: ScanSettings) -> StoredCube:
    (file,) = files
    with decoding(file.name, "a .npy array of plain numbers (pickled objects are never loaded)"):
        array = file.array if isinstance(file, HeldArray) else np.lib.format.open_memmap(file.path, mode="r")
    axes, note = cube_axes(file.name, array.shape, settings)
    cube = array.transpose(axes)
    return StoredCube(name=file.name, shape=cube.shape, dtype=cube.dtype, load=lambda: cube, notes=(note,))
