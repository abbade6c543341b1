"""ENVI's spectral libraries and region exports, as sheets of one spectrum a row."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath

import numpy as np
from numpy.typing import NDArray

from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.readers.envi import stored_values
from datasets.readers.envi_header import read_header
from datasets.readers.stored import check_whole_read
from datasets.tables.bands import unit_in
from datasets.tables.sheets import Sheet, filled, text_lines

LIBRARY_SUFFIXES = (".sli", ".spec")

DEFAULT_REGION_NAME = re.compile(r"(roi|region) ?#? ?\d+|", re.I)


def library_sheet(data: NamedFile, files: Sequence[NamedFile]) -> Sheet:
    """A library holds one spectrum a line. Resonon's .spec is a cube of one pixel."""
    path = PurePosixPath(data.name)
    wanted = (f"{path}.hdr".lower(), str(path.with_suffix(".hdr")).lower())
    header_file = next((file for file in files if file.name.lower() in wanted), None)
    if header_file is None:
        raise InputError(
            "missing_header", f"{data.name} came without its header. Send {path.stem}.hdr with it."
        )
    header = read_header(header_file)
    check_whole_read(data.name, data.path.stat().st_size * 8, "Split the library.")
    stored = stored_values(header, data)
    spectra = stored.reshape(-1, stored.shape[2] if stored.shape[2] > 1 else stored.shape[1]).astype(
        np.float64
    )
    count, bands = spectra.shape
    spectra[spectra == header.number("data ignore value")] = np.nan
    if (flags := header.for_each_band("bbl", bands)) is not None:
        spectra[:, flags == 0] = np.nan
    spectra /= header.number("reflectance scale factor") or 1

    listed = header.text("spectra names")
    names = listed.split(",") if listed else [path.stem] if count == 1 else None
    if names and len(names) != count:
        raise header.refusal("spectra names", f"one name for each of the {count} spectra")
    wavelengths = header.for_each_band("wavelength", bands)
    unit = unit_in(header.text("wavelength units") or "") or ""
    headings = (
        _band_numbers(bands) if wavelengths is None else [f"{nm} {unit}" for nm in wavelengths.tolist()]
    )
    rows = [["sample" if names else "", *headings]]
    rows += [[names[at] if names else "", *map(repr, spectra[at].tolist())] for at in range(count)]
    return Sheet(data.name, lambda: filled(rows), codes_guessed=not listed)


def _band_numbers(bands: int) -> list[str]:
    return [f"B{band + 1}" for band in range(bands)]


@dataclass(frozen=True)
class _Region:
    file: str
    name: str
    mean: NDArray[np.float64]


def is_region_export(file: NamedFile) -> bool:
    with file.path.open("rb") as stream:
        return bool(re.search(rb"(?im)^; *(ROI name|Number of ROIs)", stream.read(4096).replace(b"\0", b"")))


def regions_sheet(files: Sequence[NamedFile], encoding: str | None) -> Sheet:
    regions = [region for file in files for region in _regions(file, encoding)]
    if len({len(region.mean) for region in regions}) > 1:
        raise InputError(
            "different_tables", "The region exports differ in their number of bands. Send them apart."
        )
    names = [region.name for region in regions]
    # Names that repeat, such as `bruise`, or that ENVI made up, do not tell fruit apart.
    by_region = len(set(names)) == len(names) > len(files) and not any(
        map(DEFAULT_REGION_NAME.fullmatch, names)
    )
    headings = (
        ["file [ignore]", "sample"]
        if by_region
        else ["sample", "view" if len(names) > len(files) else "region"]
    )
    rows = [[*headings, *_band_numbers(len(regions[0].mean))]]
    rows += [[PurePosixPath(one.file).stem, one.name, *map(repr, one.mean.tolist())] for one in regions]
    note = f"Each region's mean is one spectrum, and its {'name' if by_region else 'file'} gives the code."
    name = files[0].name if len(files) == 1 else f"{files[0].name} and {len(files) - 1} more"
    return Sheet(name, lambda: filled(rows), notes=[note], codes_guessed=True)


def _regions(file: NamedFile, encoding: str | None) -> list[_Region]:
    check_whole_read(file.name, file.path.stat().st_size, "Export fewer regions to each file.")
    names: list[str] = []
    counts: list[int] = []
    bands, points = 0, []
    for line in map(str.strip, text_lines(file, encoding)):
        if found := re.match(r"; *ROI name: *(.*)", line, re.I):
            names.append(found[1])
        elif found := re.match(r"; *ROI npts: *(\d{1,9})", line, re.I):
            counts.append(int(found[1]))
        elif line.startswith(";"):
            bands = len(re.findall(r"\bB\d+\b", line)) or bands
        elif line:
            points.append(line)
    if not bands:
        raise InputError(
            "no_spectra",
            f"{file.name} lists only where its regions lie. Export it from ENVI again with band values, "
            "or add it to its scan as regions.",
        )
    if len(names) != len(counts) or sum(counts) != len(points) or not points:
        raise InputError(
            "unreadable_file",
            f"{file.name} announces {sum(counts)} points and holds {len(points)}. Export it again.",
        )
    remaining = iter(points)
    regions = []
    for name, count in zip(names, counts, strict=True):
        block = [point.replace(",", " ") for point in islice(remaining, count)]
        try:
            values = np.loadtxt(block, ndmin=2) if block else None
        except ValueError:
            values = np.empty((0, 0))
        if values is not None and not bands + 2 <= values.shape[1] <= bands + 7:
            raise InputError(
                "unreadable_file",
                f"In {file.name}, region {name} lacks {bands} numbers on some line. Export it again.",
            )
        if values is not None:
            regions.append(
                _Region(file.name, name, np.ma.masked_invalid(values[:, -bands:]).mean(0).filled(np.nan))
            )
    return regions
