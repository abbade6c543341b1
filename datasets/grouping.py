"""Sorts a folder's file names into captures, each with its references."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from datasets.captures import REFERENCE_ROLES
from datasets.file_sets import FileSet, Role, photo_sets
from datasets.image_sets import is_image
from datasets.modality import Modality, modality_in_name
from datasets.problems import InputError
from datasets.roles import (
    Reference,
    best_version,
    one_reference,
    scan_sets,
    scans_and_references,
)


@dataclass(frozen=True)
class CaptureGroup:
    name: str
    scan: tuple[str, ...]
    problem: InputError | None = None
    references: Mapping[Role, tuple[str, ...]] = field(default_factory=dict)

    @property
    def files(self) -> tuple[str, ...]:
        """What `assemble_capture` takes."""
        return (*self.scan, *self.reference_files)

    @property
    def reference_files(self) -> tuple[str, ...]:
        return tuple(name for names in self.references.values() for name in names)

    @property
    def has_references(self) -> bool:
        return "white" in self.references

    @property
    def is_one_image(self) -> bool:
        return len(self.files) == 1 and is_image(self.files[0])

    @property
    def is_plain_photo(self) -> bool:
        """A TIFF may yet turn out to be a cube."""
        return self.is_one_image and not self.files[0].lower().endswith((".tif", ".tiff"))


@dataclass(frozen=True)
class LooseReference:
    role: Role
    name: str
    files: tuple[str, ...]


@dataclass(frozen=True)
class Grouping:
    captures: list[CaptureGroup]
    references: list[LooseReference]  # no one scan's, but they can serve the batch if the user says so
    ignored: list[str]


def group_captures(
    names: Sequence[str], *, modality: Modality | None = None, name_pattern: str | None = None
) -> Grouping:
    """Sorts a dropped folder into captures, in natural order. `modality` is what they are all said to be."""
    said = {
        name for name in names if not modality and modality_in_name(name_pattern, name) in ("rgb", "xray")
    }
    rest = scan_sets([name for name in names if name not in said], modality, are_cubes=modality == "cube")
    scans, references = scans_and_references([*rest, *photo_sets(sorted(said))])
    named: dict[str, list[int]] = defaultdict(list)
    beneath: dict[PurePosixPath, list[int]] = defaultdict(list)
    for index, versions in enumerate(scans):
        if versions[0].is_photo:
            continue
        for stem in {versions[0].name.name.lower(), versions[0].path.name.lower()}:
            named[stem].append(index)
        for folder in versions[0].path.parents:
            beneath[folder].append(index)

    owned: dict[int, list[Reference]] = defaultdict(list)
    loose = []
    for reference in references:
        role, owner, found = reference
        near = beneath[found.name.parent] or beneath[found.name.parent.parent]
        owners = sorted(set(named[owner]).intersection(near)) or near
        is_headwall = all(re.fullmatch(r"raw_\d+", scans[index][0].path.name, re.I) for index in owners)
        if len(owners) == 1 or (
            is_headwall and {scans[i][0].path.parent for i in owners} == {found.path.parent}
        ):
            for index in owners:
                owned[index].append(reference)
        else:
            loose.append(LooseReference(role, str(found.name), found.files))

    captures = [_group(versions, owned[index]) for index, versions in enumerate(scans)]
    used = {name for one in captures for name in one.files} | {name for one in loose for name in one.files}
    captures.sort(key=lambda one: re.sub(r"\d+", lambda digits: digits[0].zfill(20), one.name.lower()))
    return Grouping(captures, loose, [name for name in names if name not in used])


def served(capture: CaptureGroup, loose: Sequence[LooseReference]) -> CaptureGroup:
    """Each day's folder may have its own white, so the nearest in the tree serves."""
    if capture.has_references or capture.problem or capture.is_plain_photo:
        return capture

    own_folders = PurePosixPath(capture.name).parent.parts

    def distance(reference: LooseReference) -> tuple[int, int]:
        folders = PurePosixPath(reference.name).parent.parts
        shared = max(n for n in range(len(folders) + 1) if folders[:n] == own_folders[:n])
        return -shared, len(folders)

    for role in (role for role in REFERENCE_ROLES if role not in capture.references):
        offered = [one for one in loose if one.role == role]
        least = min(map(distance, offered), default=None)
        nearest = [one for one in offered if distance(one) == least]
        if len(nearest) > 1:
            detail = f"Both {nearest[0].name} and {nearest[1].name} could serve this scan. Leave one out."
            return replace(capture, problem=InputError("ambiguous_files", detail))
        if nearest:
            capture = replace(capture, references={**capture.references, role: nearest[0].files})
    return capture


def _group(versions: list[FileSet], references: list[Reference]) -> CaptureGroup:
    name = str(versions[0].name)
    try:
        chosen = {role: one_reference(role, versions[0], references) for role in REFERENCE_ROLES}
    except InputError as problem:
        return CaptureGroup(name, versions[0].files, problem)
    scan = best_version(versions, has_white=chosen["white"] is not None)
    return CaptureGroup(
        name, scan.files, scan.problem, {role: one.files for role, one in chosen.items() if one}
    )
