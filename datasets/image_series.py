"""Numbered images may be scans, or the bands of one. Where names cannot tell, their contents do."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from datasets.file_sets import file_sets, series_path
from datasets.files import NamedFile
from datasets.grouping import CaptureGroup, Grouping, group_captures
from datasets.image_sets import could_be_bands, is_image, says_bands
from datasets.modality import Modality
from datasets.photos.photo import Photo, is_photo
from datasets.problems import InputError


def with_images_settled(
    grouping: Grouping, by_name: Mapping[str, NamedFile], modality: Modality | None = None
) -> Grouping:
    """Corrects what was grouped by names alone."""
    if modality in ("rgb", "xray"):
        return grouping
    names = [name for one in grouping.captures for name in one.files]
    path = series_path(names) if len(grouping.captures) > 1 else None
    if path and (modality or could_be_bands(names)) and _look_like_bands([by_name[name] for name in names]):
        return replace(grouping, captures=[CaptureGroup(str(path), tuple(names))])
    return replace(grouping, captures=[part for one in grouping.captures for part in _apart(one, by_name)])


def _apart(capture: CaptureGroup, by_name: Mapping[str, NamedFile]) -> list[CaptureGroup]:
    first = capture.files[0]
    if not is_image(first):
        return [capture]
    series = next((one.files for one in file_sets(capture.files) if first in one.files), ())
    if len(series) < 2:
        return [capture]
    try:
        are_pictures = is_photo([by_name[first]])
    except InputError:
        return [capture]
    if are_pictures and (says_bands(series) or _look_like_bands([by_name[name] for name in series])):
        return [capture]
    references = [name for name in capture.files if name not in series]
    return [one for name in series for one in group_captures([name, *references]).captures]


def _look_like_bands(files: Sequence[NamedFile]) -> bool:
    """Grey pictures of one size. A damaged one is left for the reader to name."""
    try:
        if not is_photo(files[:1]):
            return False
        photos = [Photo(file) for file in files]
        is_grey = photos[0].describe(quickly=True).modality == "xray"
    except InputError:
        return True
    return is_grey and len({(photo.height, photo.width) for photo in photos}) == 1
