"""One TIFF with a page, or a sample, for each band."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.files import NamedFile
from datasets.limits import MAX_BANDS
from datasets.problems import InputError
from datasets.readers.stored import StoredCube, check_whole_read, decoding, spool
from datasets.scan_settings import ScanSettings

_KIND = "a TIFF that can be decoded"
_ALPHA = (1, 2)  # kinds of extra sample


def read(files: Sequence[NamedFile], settings: ScanSettings) -> StoredCube:
    import tifffile

    (file,) = files
    with decoding(file.name, _KIND), tifffile.TiffFile(file.path) as tiff:
        pages = _full_pages(file, tiff)
        first = pages[0]
        if any(page.shape != first.shape or page.dtype != first.dtype for page in pages):
            raise InputError(
                "not_a_cube", f"The pages of {file.name} differ in size or type, so are not bands."
            )
        if _is_picture(pages):
            raise single_image(file.name)
        if len(pages) > 1 and first.samplesperpixel > 1:
            raise InputError(
                "not_a_cube", f"{file.name} has several colour pages. Save one grey page a band."
            )
        ends = (
            sum(piece) for page in pages for piece in zip(page.dataoffsets, page.databytecounts, strict=True)
        )
        if max(ends) > tiff.filehandle.size or _announced_pages(tiff) > len(pages):
            raise InputError("wrong_data_size", f"{file.name} is cut short. Copy it again.")
        check_whole_read(file.name, math.prod(first.chunks) * first.dtype.itemsize, "Save it in strips.")
        shape = (first.imagelength, first.imagewidth, len(pages) * first.samplesperpixel)
        cube = StoredCube(name=file.name, shape=shape, dtype=first.dtype, load=lambda: _load(file))
    if len(pages) > 1 and len(pages) != len(settings.wavelengths_nm or ()) == shape[1]:
        # An array of height, width, band that is saved as it stands gets a page for each line.
        return replace(
            cube,
            shape=(shape[2], shape[0], shape[1]),
            load=lambda: _load(file).transpose(2, 0, 1),
            notes=("Each page was read as a line, since its width fits the wavelengths.",),
        )
    return cube


def single_image(name: str) -> InputError:
    return InputError(
        "not_a_cube",
        f"{name} is a picture, not a cube. Send photos and X-rays one at a time with the modality rgb or "
        "xray, and a cube as one grey image for each band.",
    )


def is_tiff(file: NamedFile) -> bool:
    with file.path.open("rb") as stream:
        return stream.read(2) in (b"II", b"MM")


def is_one_picture(file: NamedFile) -> bool:
    import tifffile

    with decoding(file.name, _KIND), tifffile.TiffFile(file.path) as tiff:
        return _is_picture(_full_pages(file, tiff)) and _announced_pages(tiff) <= 1


def _full_pages(file: NamedFile, tiff: Any) -> list[Any]:
    """Call it before asking for metadata, since tifffile follows a circle of pages for ever."""
    by_offset: dict[int, Any] = {}
    for page in tiff.pages:
        if page.offset in by_offset:
            raise ValueError("The pages run in a circle.")
        if len(by_offset) == MAX_BANDS:
            raise InputError("too_large", f"{file.name} has more pages than the limit of {MAX_BANDS:,}.")
        by_offset[page.offset] = page
    return [page for page in by_offset.values() if not page.is_reduced]


def _is_picture(pages: list[Any]) -> bool:
    page = pages[0]
    channels = page.samplesperpixel - sum(kind in _ALPHA for kind in page.extrasamples)
    return len(pages) == 1 and page.samplesperpixel <= (
        4 if page.photometric > 1 else 2 if channels == 1 else 0
    )


def _announced_pages(tiff: Any) -> int:
    """A chain of pages that is cut short just ends early, so trust the count that the writer noted."""
    if tiff.is_imagej:
        return tiff.imagej_metadata.get("images", 1)
    if tiff.is_shaped:
        return math.prod(tiff.shaped_metadata[0]["shape"]) // tiff.pages.first.size
    return 1


def _load(file: NamedFile) -> NDArray[Any]:
    import tifffile

    with decoding(file.name, _KIND), tifffile.TiffFile(file.path) as tiff:
        pages = _full_pages(file, tiff)
        first = pages[0]
        shape = (len(pages), *first.shape)
        starts = [page.dataoffsets[0] for page in pages]
        values: NDArray[Any]
        if all(page.is_final for page in pages) and (np.diff(starts) == first.nbytes).all():
            values = np.memmap(file.path, first.dtype.newbyteorder(tiff.byteorder), "r", starts[0], shape)
        else:
            values = spool(shape, first.dtype)
            for page, room in zip(pages, values, strict=True):
                room[...] = _decode_page(file, page, room)
    if len(pages) > 1:
        return values.transpose(1, 2, 0)
    return np.moveaxis(values[0], first.axes.index("S"), 2)


def _decode_page(file: NamedFile, page: Any, room: NDArray[Any]) -> NDArray[Any]:
    import tifffile
    from PIL import Image

    if page.compression in tifffile.TIFF.DECOMPRESSORS:
        return page.asarray(out=room)
    with Image.open(file.path, formats=["TIFF"]) as image:  # Pillow brings LZW, which tifffile lacks
        image.seek(page.index)
        return np.asarray(image)
