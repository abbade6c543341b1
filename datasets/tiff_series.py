"""Numbered TIFFs may be scans, or the bands of one. Only their contents tell."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from datasets.captures import CaptureGroup, Grouping, group_captures
from datasets.file_sets import file_sets, series_path
from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.readers import describe


def with_tiffs_settled(grouping: Grouping, by_name: Mapping[str, NamedFile]) -> Grouping:
    """Corrects what was grouped by names alone."""
    names = [name for one in grouping.captures for name in one.files]
    path = series_path(names) if len(grouping.captures) > 1 else None
    if path and _refusal(by_name[names[0]]) == "not_a_cube":
        return replace(grouping, captures=[CaptureGroup(str(path), tuple(names))])
    return replace(grouping, captures=[part for one in grouping.captures for part in _apart(one, by_name)])


def _apart(capture: CaptureGroup, by_name: Mapping[str, NamedFile]) -> list[CaptureGroup]:
    first = capture.files[0]
    if PurePosixPath(first).suffix.lower() not in (".tif", ".tiff"):
        return [capture]
    series = next(one.files for one in file_sets(capture.files) if first in one.files)
    if len(series) == 1 or _refusal(by_name[first]):
        return [capture]
    references = [name for name in capture.files if name not in series]
    return [one for name in series for one in group_captures([name, *references]).captures]


def _refusal(file: NamedFile) -> str | None:
    try:
        describe([file])
    except InputError as refusal:
        return refusal.code
    return None
