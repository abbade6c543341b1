"""Sorts files and folders into what gets one prediction each: a scan, or one fruit's views. Light."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

from datasets.captures import Capture
from datasets.fruit_views import by_fruit, views_of_one_fruit
from datasets.local_captures import find_captures
from datasets.photos.photo import is_photo
from datasets.problems import InputError
from mlmodels.manifest import Manifest


@dataclass(frozen=True)
class Subject:
    name: str
    views: Sequence[tuple[str, Capture]] = ()
    problem: InputError | None = None  # why its files cannot be read


def subjects_at(paths: Sequence[Path], manifest: Manifest) -> list[Subject]:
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
    pattern, stated = (
        manifest.scan_settings.get("name_pattern"),
        manifest.model_dump(exclude={"architecture"}),
    )
    subjects = [Subject(name, problem=problem) for name, problem in refused.items()]
    for indices in answered_together([(one.name, one.scan[0].path) for one in captures], stated):
        group = [captures[index] for index in indices]
        name = group[0].name + f" and {len(group) - 1} more" * (len(group) > 1)
        try:
            subjects.append(Subject(name, views_of_one_fruit(group, pattern, most_unnamed=len(group))))
        except InputError as problem:
            subjects.append(Subject(name, problem=problem))
    return subjects


def views_expected(manifest: Mapping[str, Any]) -> int:
    """Views are put together only for a model that learned from them together."""
    return 1 if manifest["options"].get("views") == "apart" else int(manifest.get("most_views", 1))


def answered_together(
    captures: Sequence[tuple[str, PurePath]], manifest: Mapping[str, Any], *, all_there: bool = True
) -> list[list[int]]:
    """`by_fruit` for this model, on the server and offline alike.

    Unless the captures are `all_there`, a few photos in a folder may be the first of many fruit.
    """
    if (most := views_expected(manifest)) == 1:
        return [[index] for index in range(len(captures))]
    by_folder = all_there and manifest["accepts"]["modality"] != "cube"
    return by_fruit(captures, manifest["scan_settings"].get("name_pattern"), most_unnamed=most * by_folder)
