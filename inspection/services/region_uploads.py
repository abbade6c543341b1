"""Regions as people send them: a file for one scan, files for many, or drawn shapes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from threading import Lock

import numpy as np
from django.contrib.auth.models import User

from datasets.fruit import Box
from datasets.problems import InputError
from datasets.regions.area import Area
from datasets.regions.files import read_regions
from datasets.regions.legend import class_named
from datasets.regions.shapes import Points, polygon_area, stroke_area
from inspection.models import Dataset, RegionEdit, Scan
from inspection.services.file_sets import hashed_files
from inspection.services.intake import Sent, unpacked
from inspection.services.regions import Mark, paint
from inspection.store import HashedFile

_ROLE_WORDS = r"(masks?|gt|ground|truth|rois?|regions?|labels?|annotations?|class(es|ification)?|seg)"
_SCAN_WORDS = r"((multi|hyper)spectral|hsi|cube|scan|image|img|photo|raw|corrected|reflectance|rgb|xray)"
_ONE_AT_A_TIME = Lock()  # a large photo's mask is decoded whole


@dataclass(frozen=True)
class Meaning:
    attribute: str
    classes: Mapping[str, object] = field(default_factory=dict)
    unmarked: str | None = None
    replace: bool = False


@dataclass(frozen=True)
class Shape:
    value: str | None  # None erases
    points: Points
    brush: int | None = None  # its diameter, where the points are a stroke and no polygon


@dataclass(frozen=True)
class Outcome:
    file_name: str
    scan: Scan | None
    edit: RegionEdit | None = None
    notes: Sequence[str] = ()
    error: InputError | None = None


def add_file(
    *, scan: Scan, files: Sequence[HashedFile], meaning: Meaning, user: User
) -> tuple[RegionEdit, list[str]]:
    """The edit, and what the person should know of how the file was read."""
    with unpacked(Sent(files)) as opened, _ONE_AT_A_TIME:
        reading = read_regions(
            opened.files, scan.height, scan.width, meaning.classes, class_named(meaning.unmarked)
        )
        edit = paint(
            scan=scan,
            attribute=meaning.attribute,
            marks=reading.areas(),
            files=hashed_files(sorted(opened.files, key=lambda file: file.name.lower().endswith(".hdr"))),
            replace=meaning.replace,
            user=user,
        )
    return edit, reading.notes


def add_shapes(*, scan: Scan, shapes: Sequence[Shape], meaning: Meaning, user: User) -> RegionEdit:
    def marks() -> Iterator[Mark]:
        if unmarked := class_named(meaning.unmarked):
            yield unmarked, Area(Box(0, 0, scan.height, scan.width), np.ones((scan.height, scan.width), bool))
        for shape in shapes:
            area = (
                stroke_area(shape.points, shape.brush, scan.height, scan.width)
                if shape.brush
                else polygon_area(shape.points, scan.height, scan.width)
            )
            yield shape.value and class_named(meaning.classes.get(shape.value, shape.value)), area

    return paint(scan=scan, attribute=meaning.attribute, marks=marks(), replace=meaning.replace, user=user)


def add_files(
    *, dataset: Dataset, files: Sequence[HashedFile], meaning: Meaning, user: User
) -> list[Outcome]:
    """Each goes to the scan that it is named after. One that fails stops no other."""
    names = _ScanNames(dataset)
    outcomes = []
    with unpacked(Sent(files)) as opened:
        for group in _with_their_headers(hashed_files(opened.files)):
            scan = None
            try:
                scan = dataset.scans.get(pk=names.scan_of(group[0].name))
                edit, notes = add_file(scan=scan, files=group, meaning=meaning, user=user)
                outcomes.append(Outcome(group[0].name, scan, edit, notes))
            except InputError as error:
                outcomes.append(Outcome(group[0].name, scan, error=error))
    return outcomes


def _with_their_headers(files: Sequence[HashedFile]) -> list[list[HashedFile]]:
    headers = {file.name.lower()[:-4]: file for file in files if file.name.lower().endswith(".hdr")}
    groups = []
    for file in files:
        name = file.name.lower()
        if not name.endswith(".hdr"):
            header = headers.pop(name, None) or headers.pop(str(PurePosixPath(name).with_suffix("")), None)
            groups.append([file, header] if header else [file])
    return [*groups, *([header] for header in headers.values())]


class _ScanNames:
    """A mask has its scan's name, give or take a word such as `mask` and the folders above it."""

    def __init__(self, dataset: Dataset) -> None:
        self._scans: dict[tuple[str, ...], list[tuple[int, str]]] = defaultdict(list)
        # `annotation_day01` is for `multispectral_day01`, but `apple_1` is not for `apple_1_back`.
        self._bare_scans: dict[tuple[str, ...], list[tuple[int, str]]] = defaultdict(list)
        for pk, name in dataset.scans.values_list("pk", "name"):
            words = _words(name.rpartition("/")[2])
            self._scans[words].append((pk, name))
            if bare := tuple(word for word in words if not re.fullmatch(_SCAN_WORDS, word)):
                self._bare_scans[bare].append((pk, name))

    def scan_of(self, file_name: str) -> int:
        path = PurePosixPath(file_name)
        words = _words(path.stem)
        bare = tuple(word for word in words if not re.fullmatch(_ROLE_WORDS, word))
        found = self._scans.get(words) or self._scans.get(bare) or self._bare_scans.get(bare, [])
        if len(found) > 1:
            folders = set(path.parts[:-1])
            shared = [len(folders & set(name.split("/")[:-1])) for _, name in found]
            found = [scan for scan, count in zip(found, shared, strict=True) if count == max(shared)]
        if len(found) != 1:
            cause = f"fits {', '.join(name for _, name in found[:4])}" if found else "is named after no scan"
            raise InputError(
                "no_scan", f"{file_name} {cause}. Name it as its scan is named, or add it on the scan's page."
            )
        return found[0][0]


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", name.casefold()))
