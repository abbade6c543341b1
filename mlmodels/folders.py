"""Sorts files and folders into what gets one prediction each: a scan, or one fruit's views. Light."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from datasets.captures import Capture
from datasets.file_sets import CAMERA_FOLDERS
from datasets.fruit_views import Place, places_of, views_of_one_fruit
from datasets.local_captures import find_captures
from datasets.modality import modality_spelled
from datasets.photos.photo import is_photo
from datasets.problems import InputError
from mlmodels.manifest import Manifest


@dataclass(frozen=True)
class Subject:
    name: str
    views: Sequence[tuple[str, Capture]] = ()
    problem: InputError | None = None  # why its files cannot be read


def subjects_at(paths: Sequence[Path], manifest: Manifest) -> list[Subject]:
    """Views are put together only for a model that learned from them together."""
    refused: dict[str, InputError] = {}
    takes_photos = manifest.accepts.modality != "cube"
    captures = find_captures(paths, "rgb" if takes_photos else None, refused=refused)
    if takes_photos:  # each picture is a capture, and says itself whether it is an X-ray
        captures = [Capture(capture.name, capture.scan) for capture in captures]
    else:  # pictures that lie among cubes are previews
        named = {path.absolute() for path in paths}
        captures = [
            one for one in captures if one.scan[0].path in named or not is_photo(one.scan)
        ] or captures
    pattern, most = manifest.scan_settings.get("name_pattern"), manifest.most_views
    groups = _by_fruit(captures, pattern, most * takes_photos) if most > 1 else [[one] for one in captures]
    subjects = [Subject(name, problem=problem) for name, problem in refused.items()]
    for group in groups:
        name = group[0].name + f" and {len(group) - 1} more" * (len(group) > 1)
        try:
            subjects.append(Subject(name, views_of_one_fruit(group, pattern, most_unnamed=len(group))))
        except InputError as problem:
            subjects.append(Subject(name, problem=problem))
    return subjects


def _by_fruit(captures: Sequence[Capture], pattern: str | None, most_unnamed: int) -> list[list[Capture]]:
    """By the name pattern, else by names that differ only by a side, else by a folder of a few photos."""
    folders: dict[object, list[tuple[Place, Capture]]] = defaultdict(list)
    for place, capture in zip(places_of([one.name for one in captures], pattern), captures, strict=True):
        folders[None if place.is_stated else _home(capture)].append((place, capture))
    groups: dict[object, list[Capture]] = defaultdict(list)
    for home, members in folders.items():
        is_unnamed = home is not None and not any(place.view for place, _ in members)
        for place, capture in members:
            groups[home, None if is_unnamed and len(members) <= most_unnamed else place.fruit].append(capture)
    return list(groups.values())


def _home(capture: Capture) -> tuple[str, ...]:
    """Its folder, less those that stand for a camera or for the capture itself."""
    own = {*CAMERA_FOLDERS, PurePosixPath(capture.name).name.lower()}
    parts = capture.scan[0].path.parent.parts
    return tuple(part for part in parts if part.lower() not in own and not modality_spelled(part))
