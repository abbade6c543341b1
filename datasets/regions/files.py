"""Reads whichever kind of file marks a scan's regions."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.regions import arrays, envi_export, images
from datasets.regions.legend import Reading, expected_colours, interpret
from datasets.regions.mask import Mask
from datasets.tables.envi_sources import is_region_export


def read_regions(
    files: Sequence[NamedFile],
    height: int,
    width: int,
    classes: Mapping[str, object],
    unmarked: str | None = None,
) -> Reading:
    """One file, or an ENVI header with its data, for a scan of this size."""
    return interpret(_mask_in(files, height, width, classes), classes, unmarked)


def _mask_in(files: Sequence[NamedFile], height: int, width: int, classes: Mapping[str, object]) -> Mask:
    headers = [file for file in files if file.name.lower().endswith(".hdr")]
    others = [file for file in files if file not in headers]
    if len(others) != 1 or len(headers) > 1:
        raise InputError(
            "ambiguous_files",
            f"Send one mask, or an ENVI header with its data, not {', '.join(f.name for f in files[:4])}.",
        )
    (file,) = others
    suffix = PurePosixPath(file.name).suffix.lower()
    if headers:
        return arrays.read_classification(headers[0], file, height, width)
    if suffix in (".roi", ".xml", ".evf", ".shp"):
        raise InputError(
            "unknown_format",
            f"{file.name} is a working file of ENVI's. Export its regions as ASCII or CSV, or as a "
            "classification image.",
        )
    if suffix in (".txt", ".csv", ".tsv") or is_region_export(file):
        return envi_export.read_export(file, height, width)
    read = {".npy": arrays.read_npy, ".mat": arrays.read_mat}.get(suffix, images.read_image)
    return read(file, height, width, expected_colours(classes))
