"""A folder of photos with one subfolder for each class."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from datasets.code_families import read_code
from datasets.grouping import CaptureGroup
from datasets.modality import modality_spelled
from datasets.name_pattern import OWN_FIELDS, pattern_fields
from datasets.problems import InputError

DEFAULT_ATTRIBUTE = "class"
_MOST_CLASSES = 100
_MOST_NUMBERED = 10  # grade1 to grade4 are classes, but fruit1 to fruit40 are not
_PARTS = ("train", "training", "test", "testing", "val", "valid", "validation", "images", "img")


def class_folder(name: str, pattern: str | None) -> str | None:
    """The nearest folder that the pattern does not read, and that is no modality, view, time or part of a
    split. There is none where the pattern reads a label from a folder itself."""
    *read, _ = (pattern or "").replace("\\", "/").strip("/").split("/")
    if any(field not in OWN_FIELDS for part in read if "{" in part for field in pattern_fields(part)):
        return None
    return next(
        (folder for folder in reversed(name.split("/")[: -1 - len(read)]) if _is_a_class(folder)), None
    )


def required_class_folder(name: str, pattern: str | None) -> str:
    if folder := class_folder(name, pattern):
        return folder
    raise InputError(
        "no_class_folder",
        f"{name} lies in no folder that could be its class. Name the file with its folder, as in curl's "
        "file=@good/7.jpg;filename=good/7.jpg, or give the label in `attributes`.",
    )


def _is_a_class(folder: str) -> bool:
    is_a_place = read_code(f"fruit1_{folder}").stem == "fruit1" and len(folder) > 1
    is_a_modality = len(folder) > 1 and modality_spelled(folder)
    return not (is_a_place or is_a_modality or folder.lower() in _PARTS)


def labels_in(captures: Iterable[CaptureGroup], pattern: str | None) -> dict[str, str]:
    """Each photo's class, by its name. A stray photo beside the class folders has none."""
    found = {
        one.name: folder
        for one in captures
        if one.is_one_image and (folder := class_folder(one.name, pattern))
    }
    paths = {name: f"/{name}".rpartition(f"/{folder}/")[0] + f"/{folder}" for name, folder in found.items()}
    above = {str(parent) for path in set(paths.values()) for parent in PurePosixPath(path).parents}
    return {name: folder for name, folder in found.items() if paths[name] not in above}


def look_like_classes(folders: Iterable[str]) -> bool:
    distinct = set(folders)
    are_numbered = len({re.sub(r"\d+", "", folder) for folder in distinct}) == 1
    return 1 < len(distinct) <= (_MOST_NUMBERED if are_numbered else _MOST_CLASSES)
