"""Sorts file names into scans: an ENVI pair, a single file, a series of band images, or a photo."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import PurePosixPath
from typing import Literal

from datasets.image_sets import could_be_bands, is_image, is_mask
from datasets.problems import InputError
from datasets.readers import BAND_IMAGES, READERS

Role = Literal["scan", "white", "dark", "white_dark"]

_DATA_SUFFIXES = (
    ".raw",
    ".img",
    ".dat",
    ".bin",
    ".bil",
    ".bip",
    ".bsq",
    ".cube",
    ".float",
    ".hyspex",
    ".sli",
)
_WHOLE_SUFFIXES = {suffix for reader in READERS if reader.one_file for suffix in reader.suffixes}
_NEVER_DATA = {
    *BAND_IMAGES.suffixes,
    *_WHOLE_SUFFIXES,
    ".xml",
    ".log",
    ".txt",
    ".csv",
    ".json",
    ".sta",
    ".zip",
}
CAMERA_FOLDERS = ("capture", "results")
_HEADWALL_SCAN = re.compile(r"raw(_0)?", re.I)
_CORRECTED = re.compile(r"reflectance_(.+)|(raw(?:_\d+)?)_rf", re.I)

_REFERENCE = r"[ _-]?(?:references?|ref|cal(?:ib(?:ration)?)?|board|panel|tile|current|frame)"
_COLOURS: dict[Role, str] = {"white_dark": "white[ _-]?dark", "white": "white", "dark": "(?:dark|black)"}
_CHINESE: dict[Role, str] = {"white": "白板|白参考", "dark": "黑板|暗电流|暗参考|黑参考"}

_NUMBER = r"\d+(?:\.\d+)?"
_MARKED_BAND = re.compile(
    rf"\d+(?:[.,]\d+)?[ _]?nm|(?<![a-z])(?:band|wl|channel|ch|wavelength)[ _-]?{_NUMBER}|^b?{_NUMBER}$", re.I
)
_FEWEST_UNMARKED_BANDS = 4


@dataclass(frozen=True)
class FileSet:
    path: PurePosixPath  # without extension
    files: tuple[str, ...]
    problem: InputError | None = None
    is_photo: bool = False

    @property
    def is_corrected(self) -> bool:
        """Whether the camera's software wrote this as the reflectance of a raw scan beside it."""
        return not self.is_photo and bool(_CORRECTED.fullmatch(self.path.name))

    @cached_property
    def name(self) -> PurePosixPath:
        """The path without what the camera adds to every capture."""
        if self.is_photo:
            return self.path
        folder, stem = self.path.parent, self.path.name
        if corrected := _CORRECTED.fullmatch(stem):
            stem = corrected[1] or corrected[2]
        if folder.name.lower() in CAMERA_FOLDERS:
            folder = folder.parent
            if folder.name.lower() == stem.lower():
                return folder
        return folder if folder.name and _HEADWALL_SCAN.fullmatch(stem) else folder / stem


def reference_role(stem: str, scans: Iterable[str] = ()) -> tuple[Role, str]:
    """A name's role, and the rest of the name, which may be its scan's. `white_peach` is a scan, and so is
    `tray3_white` unless `tray3` is among `scans`."""
    stem = stem.lower()
    for role, colour in _COLOURS.items():
        marked = rf"(?<![a-z])(?:{colour}{_REFERENCE}|ref(?:erence)?[ _-]?{colour})(?![a-z])"
        for pattern in filter(None, (marked, _CHINESE.get(role))):
            if re.search(pattern, stem):
                return role, re.sub(pattern, "", stem, count=1).strip(" _-.")
        rest = re.sub(rf"^{colour}(?![a-z])|(?<![a-z]){colour}$", "", stem, count=1).strip(" _-.")
        if rest != stem.strip(" _-.") and (not rest or rest in scans):
            return role, rest
    return "scan", stem


def file_sets(names: Iterable[str], *, are_cubes: bool = True) -> list[FileSet]:
    """Names that belong to no cube are left out. Without `are_cubes`, so are numbered images that are more
    likely photos."""
    folders: dict[PurePosixPath, list[str]] = defaultdict(list)
    for name in filter(_is_visible, dict.fromkeys(names)):
        folders[PurePosixPath(name).parent].append(name)
    return [found for inside in folders.values() for found in _in_one_folder(inside, are_cubes=are_cubes)]


def photo_sets(names: Iterable[str], cubes: Iterable[FileSet] = ()) -> list[FileSet]:
    """The images that are no part of these cubes, nor the previews that cameras save beside them."""
    taken, tiffs, beside, homes = set[str](), set(), set(), set()
    for cube in cubes:
        taken.update(cube.files)
        if len(cube.files) == 1 and is_image(cube.files[0]):  # a TIFF, which may itself be a photo
            tiffs.add(cube.path)
        else:
            beside.add(PurePosixPath(cube.files[0]).parent)
            if cube.path.parent.name.lower() in CAMERA_FOLDERS:
                homes.add(cube.path.parent.parent)
    found = []
    for name in dict.fromkeys(names):
        if name not in taken and is_image(name) and _is_visible(name) and not is_mask(name):
            path = PurePosixPath(name).with_suffix("")
            if path not in tiffs and path.parent not in beside and homes.isdisjoint(path.parents[:2]):
                found.append(FileSet(path, (name,), is_photo=True))
    return found


def _is_visible(name: str) -> bool:
    path = PurePosixPath(name)
    return bool(path.name) and not path.name.startswith(".") and "__MACOSX" not in path.parts


def series_path(names: Iterable[str]) -> PurePosixPath | None:
    """What images that differ only in their numbers are called together, or None if they are no series."""
    paths = [PurePosixPath(name) for name in names]
    if len({(path.parent, re.sub(_NUMBER, "#", path.name.lower())) for path in paths}) != 1:
        return None
    first = paths[0]
    if first.suffix.lower() not in BAND_IMAGES.suffixes:
        return None
    stem = _MARKED_BAND.sub("", first.stem)
    if len({_MARKED_BAND.sub("", path.stem) for path in paths}) > 1:
        stem = re.sub(rf"{_NUMBER}(?=\D*$)", "", stem)
    stem = stem.strip(" _-.")
    if first.parent.name and first.parent.name.lower().startswith(stem.lower()):
        return first.parent
    return first.parent / (stem or "bands")


@lru_cache(maxsize=4096)
def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _bare(name: str) -> PurePosixPath:
    path = PurePosixPath(name)
    while path.suffix.lower() in (".hdr", ".gz", *_DATA_SUFFIXES, *_WHOLE_SUFFIXES):
        path = path.with_suffix("")
    return path


def _in_one_folder(names: list[str], *, are_cubes: bool) -> list[FileSet]:
    found = _envi_pairs(names)
    taken = {name for pair in found for name in pair.files}
    rest = [name for name in names if name not in taken]
    images = [name for name in rest if _suffix(name) in BAND_IMAGES.suffixes]
    beside_cubes = bool(found) or any(_suffix(name) in _WHOLE_SUFFIXES for name in rest)
    series = [
        one
        for one in _band_series(images, marked_only=beside_cubes)
        if are_cubes or could_be_bands(one.files)
    ]
    taken = {name for one in series for name in one.files}
    for name in rest:
        stem = PurePosixPath(name).name
        if _suffix(name) in _WHOLE_SUFFIXES:
            if name not in taken and not _bare(name).name.lower().endswith("_gt"):  # a ground-truth mask
                found.append(FileSet(_bare(name), (name,)))
        elif _suffix(name) in _DATA_SUFFIXES or re.fullmatch(r"raw(_\d+)?|(white|dark)reference", stem, re.I):
            detail = f"{name} came without its header. Send {_bare(name).name}.hdr with it."
            found.append(FileSet(_bare(name), (name,), InputError("missing_header", detail)))
    return found + series


def _envi_pairs(names: list[str]) -> list[FileSet]:
    headers = [name for name in names if _suffix(name) == ".hdr"]
    own_header = {header[:-4].lower() for header in headers}
    by_stem: dict[str, list[str]] = defaultdict(list)
    for name in names:
        if _suffix(name) != ".hdr":
            unzipped = name.lower().removesuffix(".gz")
            by_stem[unzipped if unzipped in own_header else unzipped.removesuffix(_suffix(unzipped))].append(
                name
            )
    pairs = []
    for header in headers:
        beside = by_stem[header[:-4].lower()]
        known = [name for name in beside if _suffix(name) in _DATA_SUFFIXES or len(name) == len(header) - 4]
        data = [name for name in known or beside if _suffix(name) not in _NEVER_DATA]
        data = [name for name in data if name.startswith(header[:-4])] or data
        problem = None
        if not data:
            if any(_suffix(name) in _WHOLE_SUFFIXES for name in beside):
                continue  # a sidecar of a file that describes itself
            detail = (
                f"{header} came without its data file, such as {_bare(header).name}.raw. Send both together."
            )
            problem = InputError("missing_data_file", detail)
        elif len(data) > 1:
            detail = f"{header} could belong to {' or '.join(data)}. Send only the one that it describes."
            problem = InputError("ambiguous_files", detail)
        pairs.append(FileSet(_bare(header), (header, *data), problem))
    return pairs


def _band_series(images: list[str], *, marked_only: bool) -> list[FileSet]:
    alike: dict[str, list[str]] = defaultdict(list)
    for name in images:
        alike[re.sub(_NUMBER, "#", name.lower())].append(name)
    found = []
    for names in alike.values():
        marked = _MARKED_BAND.search(PurePosixPath(names[0]).stem)
        if not marked and (marked_only or len(names) < _FEWEST_UNMARKED_BANDS):
            continue
        # apple1_450nm and apple2_450nm are two scans; 001_450nm and 002_460nm are one.
        scans: dict[str, list[str]] = defaultdict(list)
        for name in names:
            stem = PurePosixPath(name).stem
            scans[(_MARKED_BAND if marked else re.compile(rf"{_NUMBER}(?=\D*$)")).sub("", stem)].append(name)
        for files in [names] if len(scans) == len(names) else scans.values():
            if len(files) > 1 and (path := series_path(files)):
                found.append(FileSet(path, tuple(files)))
    return found
