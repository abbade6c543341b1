"""Which captures show the same fruit, and from which side, going by their names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath, PurePosixPath

from datasets.archives import is_zip
from datasets.captures import Capture
from datasets.code_families import families, read_code
from datasets.file_sets import CAMERA_FOLDERS
from datasets.modality import modality_spelled
from datasets.name_pattern import read_name
from datasets.problems import InputError
from datasets.views import view_key

MOST_VIEWS = 144  # scans of one fruit at one timepoint, in all modalities


@dataclass(frozen=True)
class Place:
    fruit: tuple[str, ...]  # its code, and all else that tells it from another fruit or day
    view: str
    is_stated: bool  # by the name pattern, and not guessed


def places_of(names: Sequence[str], pattern: str | None) -> list[Place]:
    codes = [_without_modality(PurePosixPath(name).name) for name in names]
    guessed = {reading.code: reading for family in families(set(codes)) for reading in family}
    places = []
    for name, code in zip(names, codes, strict=True):
        if (fields := pattern and read_name(pattern, name)) and "sample" in fields:
            rest = [value for field, value in fields.items() if field not in ("view", "modality")]
            places.append(Place(tuple(map(str.casefold, rest)), fields.get("view", ""), True))
        else:
            reading = guessed.get(code) or read_code(code)
            places.append(Place((reading.stem.casefold(), reading.timepoint.casefold()), reading.view, False))
    return places


def by_fruit(
    captures: Sequence[tuple[str, PurePath]], pattern: str | None, *, most_unnamed: int = 0
) -> list[list[int]]:
    """Groups captures, each given as its name and its first file, by index.

    The name pattern decides, else names in one folder that differ only by a side. A folder that holds at
    most `most_unnamed` captures, with no side in their names, is one fruit.
    """
    places = places_of([name for name, _ in captures], pattern)
    folders: dict[object, list[int]] = defaultdict(list)
    for index, place in enumerate(places):
        folders[None if place.is_stated else _home(*captures[index])].append(index)
    groups: dict[object, list[int]] = defaultdict(list)
    for home, members in folders.items():
        is_unnamed = home is not None and not any(places[index].view for index in members)
        for index in members:
            groups[home, None if is_unnamed and len(members) <= most_unnamed else places[index].fruit].append(
                index
            )
    return list(groups.values())


def _home(name: str, file: PurePath) -> tuple[str, ...]:
    """Its folder, less those that stand for a camera or for the capture itself. A zip is a folder."""
    if is_zip(file.name):
        return file.parts
    own = {*CAMERA_FOLDERS, PurePosixPath(name).name.lower()}
    return tuple(part for part in file.parent.parts if part.lower() not in own and not modality_spelled(part))


def views_of_one_fruit(
    captures: Sequence[Capture], pattern: str | None, *, given: Sequence[str] = (), most_unnamed: int = 1
) -> list[tuple[str, Capture]]:
    """Each capture with its view, in order. `given` names the views, and so says that they are one fruit's.

    Up to `most_unnamed` captures are taken for one fruit even where their names do not show it.
    """
    require_few_enough(len(captures))
    places = places_of([capture.name for capture in captures], pattern)
    if given and len(given) != len(captures):
        raise InputError(
            "bad_views",
            f"{len(given)} views are named for {len(captures)} scans. Name one for each, in order.",
        )
    stated = {place.fruit for place in places if place.is_stated}
    is_one = len({place.fruit for place in places}) == 1 or given or len(captures) <= most_unnamed
    if len(stated) > 1 or not is_one:
        listed = ", ".join(capture.name for capture in captures[:5])
        raise InputError(
            "several_captures",
            f"These {len(captures)} scans ({listed}) seem to be of different fruit or days. Send one fruit "
            "at a time. If they are one fruit's sides, name them in `views`; if some are references, send "
            "those as white and dark.",
        )
    views = list(given) or [place.view for place in places]
    if len(captures) > 1 and not all(views) and not stated:
        views = _numbered(captures)
    return sorted(zip(views, captures, strict=True), key=lambda pair: (view_key(pair[0]), pair[1].name))


def require_few_enough(scans: int) -> None:
    if scans > MOST_VIEWS:
        raise InputError(
            "too_many_views",
            f"One fruit has {scans:,} scans, and the limit is {MOST_VIEWS}. Check that they all "
            "show the same fruit at the same time.",
        )


def _numbered(captures: Sequence[Capture]) -> list[str]:
    """1, 2, ... by name within each modality, so that a photo pairs with its X-ray."""
    kinds = [capture.modality or _modality_word(capture.name) for capture in captures]
    keys = [(view_key(capture.name), index) for index, capture in enumerate(captures)]
    return [
        str(sum(other <= key for other, its in zip(keys, kinds, strict=True) if its == kind))
        for key, kind in zip(keys, kinds, strict=True)
    ]


def _modality_word(name: str) -> str | None:
    words = (word.strip("0123456789") for word in _words(name))
    return next(filter(None, map(modality_spelled, words)), None)


def _without_modality(name: str) -> str:
    words = _words(name)
    kept = [word for word in words if len(word) < 3 or not modality_spelled(word)]
    return name if len(kept) == len(words) else "_".join(kept)


def _words(name: str) -> list[str]:
    return re.split(r"[\s_/-]+", re.sub(r"(?i)x[ _-]ray", "xray", name))
