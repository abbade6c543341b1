"""The table of formats. A new format is one reader module and one row here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from datasets.cube import Cube
from datasets.files import NamedFile
from datasets.modality import Modality
from datasets.problems import InputError
from datasets.readers import band_images, envi, matlab, npy, tiff
from datasets.readers.stored import StoredCube
from datasets.readers.wavelengths import stored_wavelengths_nm
from datasets.scan_settings import ScanSettings


@dataclass(frozen=True)
class Reader:
    format: str
    suffixes: tuple[str, ...]
    read: Callable[[Sequence[NamedFile], ScanSettings], StoredCube]  # quick: the values load later
    one_file: bool = True


ENVI = Reader("envi", (".hdr",), envi.read, one_file=False)
BAND_IMAGES = Reader(
    "band_images",
    (".png", ".tif", ".tiff", ".bmp", ".pgm", ".jpg", ".jpeg"),
    band_images.read,
    one_file=False,
)
READERS = (
    ENVI,
    Reader("matlab", (".mat",), matlab.read),
    Reader("npy", (".npy",), npy.read),
    Reader("tiff", (".tif", ".tiff"), tiff.read),
    BAND_IMAGES,
)


@dataclass(frozen=True)
class Description:
    format: str
    height: int
    width: int
    bands: int
    wavelengths_nm: list[float] | None  # ascending
    dtype: str
    notes: list[str]
    modality: Modality = "cube"


def describe(files: Sequence[NamedFile], settings: ScanSettings | None = None) -> Description:
    """What one cube's files hold, without loading its values. Refuses files that are no usable cube."""
    cube = open_cube(files, settings or ScanSettings())
    wavelengths = None if cube.wavelengths_nm is None else cube.wavelengths_nm.tolist()
    return Description(
        _reader_for(files).format,
        cube.height,
        cube.width,
        cube.bands,
        wavelengths,
        cube.stored.dtype.name,
        cube.notes,
    )


def open_cube(files: Sequence[NamedFile], settings: ScanSettings) -> Cube:
    stored = _reader_for(files).read(files, settings)
    return Cube(stored, *stored_wavelengths_nm(stored, settings))


def _reader_for(files: Sequence[NamedFile]) -> Reader:
    suffixes = {PurePosixPath(file.name).suffix.lower() for file in files}
    for reader in READERS:
        if suffixes.intersection(reader.suffixes) and (len(files) == 1 or not reader.one_file):
            return reader
    names = ", ".join(file.name for file in files[:4]) or "an empty folder or zip"
    raise InputError(
        "unknown_format",
        f"No scan was found in {names}. Send an ENVI data file with its .hdr header, one .mat, .npy or "
        "multi-page TIFF file, one image for each band, or a photo as JPEG, PNG, TIFF or BMP.",
    )
