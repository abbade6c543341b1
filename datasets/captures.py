"""A capture is one scan's files with its references. They are told apart by their names alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from datasets.file_sets import FileSet, Role, file_sets, photo_sets, reference_role, series_path
from datasets.files import NamedFile
from datasets.image_sets import is_image
from datasets.modality import Modality, modality_in_name
from datasets.photos.photo import is_photo, photo_in
from datasets.problems import InputError
from datasets.readers import describe

REFERENCE_ROLES: tuple[Role, ...] = ("white", "dark", "white_dark")
Files = tuple[NamedFile, ...]


@dataclass(frozen=True)
class Capture:
    name: str
    scan: Files
    white: Files = ()
    dark: Files = ()
    white_dark: Files = ()  # the white's own dark, where its exposure differs from the scan's
    extras: Files = ()
    modality: Modality | None = None  # what a person said; with None, the name pattern or the files tell


@dataclass(frozen=True)
class References:
    white: Files = ()
    dark: Files = ()
    white_dark: Files = ()

    def serve(self, capture: Capture) -> Capture:
        """The capture with these references in place of any of its own."""
        return replace(capture, white=self.white, dark=self.dark, white_dark=self.white_dark)


@dataclass(frozen=True)
class CaptureGroup:
    name: str
    files: tuple[str, ...]  # with its own references; `assemble_capture` takes just these
    problem: InputError | None = None
    has_references: bool = False

    @property
    def is_one_image(self) -> bool:
        return len(self.files) == 1 and is_image(self.files[0])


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


def assemble_capture(
    files: Sequence[NamedFile],
    *,
    white: Sequence[NamedFile] = (),
    dark: Sequence[NamedFile] = (),
    modality: Modality | None = None,
) -> Capture:
    """Exactly one capture. `white` and `dark` hold references whatever they are called."""
    by_name = _by_name(files)
    scans, references = _scans_and_references(_scan_sets(list(by_name), modality, are_cubes=True))
    path = series_path(by_name) if len(files) > 1 and modality in ("cube", None) else None
    if path and len(scans) != 1 and not references:
        scans = [[FileSet(path, tuple(by_name))]]
    if len(scans) > 1 and modality in ("cube", None):  # a TIFF cube may come with previews of any name
        cubes = [one for one in scans if not one[0].is_photo]
        scans = cubes if len(cubes) == 1 and not is_photo(_files(cubes[0][0], by_name)) else scans
    if not scans and is_photo(files):  # named like a reference or a mask, but sent alone
        scans, references = [[FileSet(PurePosixPath(files[0].name).with_suffix(""), tuple(by_name))]], []
    if not scans:
        if references:
            raise InputError(
                "no_scan",
                f"Only references came ({_listed([one for _, _, one in references])}). Send the scan too.",
            )
        photo_in(files, modality)  # refuses them as a photo
        describe(files)  # knows best why these are no cube
        scans = [[FileSet(PurePosixPath(files[0].name).with_suffix(""), tuple(by_name))]]
    if len(scans) > 1:
        raise _not_one_capture([versions[0] for versions in scans], by_name)
    given = assemble_references(white, dark)
    roles = {
        role: getattr(given, role) or _files(_one_reference(role, scans[0][0], references), by_name)
        for role in REFERENCE_ROLES
    }
    scan = _best_version(scans[0], has_white=bool(roles["white"]))
    if scan.problem:
        raise _explained(scan, by_name)
    used = {*scan.files, *(file.name for chosen in roles.values() for file in chosen if file in files)}
    extras = tuple(file for name, file in by_name.items() if name not in used)
    return Capture(str(scan.name), _files(scan, by_name), **roles, extras=extras, modality=modality)


def assemble_references(white: Sequence[NamedFile], dark: Sequence[NamedFile] = ()) -> References:
    """A pair to share among scans. A file named as the white's own dark may come with either."""
    roles: dict[Role, Files] = {}
    for sent_as, files in zip(REFERENCE_ROLES, (white, dark), strict=False):
        by_name = _by_name(files)
        found = file_sets(by_name)
        if files and not found:
            describe(files)
            found = [FileSet(PurePosixPath(files[0].name), tuple(by_name))]
        for one in found:
            is_white_dark = len(found) > 1 and reference_role(one.name.name)[0] == "white_dark"
            role = "white_dark" if is_white_dark else sent_as
            if one.problem:
                raise _explained(one, by_name)
            if role in roles:
                raise _several_references(role, found)
            roles[role] = _files(one, by_name)
    return References(*(roles.get(role, ()) for role in REFERENCE_ROLES))


def group_captures(
    names: Sequence[str], *, modality: Modality | None = None, name_pattern: str | None = None
) -> Grouping:
    """Sorts a dropped folder into captures, in natural order. `modality` is what they are all said to be."""
    said = {
        name for name in names if not modality and modality_in_name(name_pattern, name) in ("rgb", "xray")
    }
    rest = _scan_sets([name for name in names if name not in said], modality, are_cubes=modality == "cube")
    scans, references = _scans_and_references([*rest, *photo_sets(sorted(said))])
    named: dict[str, list[int]] = defaultdict(list)
    beneath: dict[PurePosixPath, list[int]] = defaultdict(list)
    for index, versions in enumerate(scans):
        if versions[0].is_photo:
            continue
        for stem in {versions[0].name.name.lower(), versions[0].path.name.lower()}:
            named[stem].append(index)
        for folder in versions[0].path.parents:
            beneath[folder].append(index)

    owned: dict[int, list[_Reference]] = defaultdict(list)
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


def captures_at(paths: Sequence[Path | str], modality: Modality | None = None) -> list[Capture]:
    """The captures at local paths: a folder, a zip, or any one file of a capture."""
    from datasets.local_captures import find_captures  # which builds on this module

    return find_captures([Path(path) for path in paths], modality)


_Reference = tuple[Role, str, FileSet]  # with the name of the scan that it says it belongs to


def _scan_sets(names: Sequence[str], modality: Modality | None, *, are_cubes: bool) -> list[FileSet]:
    if modality in ("rgb", "xray"):
        return photo_sets(names)
    cubes = file_sets(names, are_cubes=are_cubes)
    return cubes if modality else [*cubes, *photo_sets(names, cubes)]


def _scans_and_references(found: list[FileSet]) -> tuple[list[list[FileSet]], list[_Reference]]:
    """Each scan is listed in its versions: raw first, then as the camera's software corrected it."""
    stems = {one.name.name.lower() for one in found}
    scans: list[list[FileSet]] = []
    raw: dict[PurePosixPath, list[FileSet]] = {}
    references: list[_Reference] = []
    for one in sorted(found, key=lambda one: one.is_corrected):
        role, owner = reference_role(one.name.name, stems)
        if role != "scan" and not one.is_photo:
            references.append((role, owner, one))
        elif one.is_corrected and one.name in raw:
            raw[one.name].append(one)
        else:
            raw[one.name] = [one]
            scans.append(raw[one.name])
    return scans, references


def _best_version(versions: list[FileSet], *, has_white: bool) -> FileSet:
    return min(versions, key=lambda one: (one.problem is not None, one.is_corrected == has_white))


def _one_reference(role: Role, scan: FileSet, references: list[_Reference]) -> FileSet | None:
    """The one that names the scan, else the one in its folder. An incomplete one becomes a failed check."""
    stems = (scan.name.name.lower(), scan.path.name.lower())
    ranks = {
        one: (owner in stems, one.path.parent == scan.path.parent)
        for kind, owner, one in references
        if kind == role
    }
    best = [one for one, rank in ranks.items() if rank == max(ranks.values())]
    if len(best) > 1:
        raise _several_references(role, best)
    return best[0] if best else None


def _group(versions: list[FileSet], references: list[_Reference]) -> CaptureGroup:
    name = str(versions[0].name)
    try:
        chosen = {role: _one_reference(role, versions[0], references) for role in REFERENCE_ROLES}
    except InputError as problem:
        return CaptureGroup(name, versions[0].files, problem)
    scan = _best_version(versions, has_white=chosen["white"] is not None)
    files = (*scan.files, *(file for one in chosen.values() if one for file in one.files))
    return CaptureGroup(name, files, scan.problem, has_references=chosen["white"] is not None)


def _by_name(files: Sequence[NamedFile]) -> dict[str, NamedFile]:
    for name, count in Counter(file.name for file in set(files)).items():
        if count > 1:
            raise InputError(
                "ambiguous_files",
                f"{count} files are called {name}. Send one scan at a time, and its references as white "
                "and dark.",
            )
    return {file.name: file for file in files}


def _files(found: FileSet | None, by_name: dict[str, NamedFile]) -> Files:
    return () if found is None else tuple(by_name[name] for name in found.files)


def _explained(found: FileSet, by_name: dict[str, NamedFile]) -> InputError:
    """A lone header may have a deeper fault than being alone, such as not being ENVI."""
    assert found.problem is not None
    if found.problem.code == "missing_data_file":
        try:
            describe(_files(found, by_name))
        except InputError as fault:
            return found.problem if fault.code == found.problem.code else fault
    return found.problem


def _not_one_capture(scans: list[FileSet], by_name: dict[str, NamedFile]) -> InputError:
    if broken := [one for one in scans if one.problem]:
        problems = [_explained(one, by_name) for one in broken[:3]]
        return InputError(problems[0].code, " ".join(problem.detail for problem in problems))
    return InputError(
        "several_captures",
        f"These files hold {len(scans)} scans ({_listed(scans)}). Send one at a time; if some are "
        "references, send those as white and dark.",
    )


def _several_references(role: Role, found: list[FileSet]) -> InputError:
    return InputError(
        "ambiguous_files",
        f"There are several {role.replace('_', ' ')} references ({_listed(found)}). Send one.",
    )


def _listed(found: list[FileSet]) -> str:
    return ", ".join(one.files[0] for one in found[:5]) + (", ..." if len(found) > 5 else "")
