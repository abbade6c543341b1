"""A capture is one scan's files with its references. They are told apart by their names alone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from datasets.file_sets import FileSet, Role, file_sets, reference_role, series_path
from datasets.files import NamedFile
from datasets.modality import Modality
from datasets.photos.photo import is_photo, photo_in
from datasets.problems import InputError
from datasets.readers import describe
from datasets.roles import (
    best_version,
    listed,
    one_reference,
    scan_sets,
    scans_and_references,
    several_references,
)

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


def assemble_capture(
    files: Sequence[NamedFile],
    *,
    white: Sequence[NamedFile] = (),
    dark: Sequence[NamedFile] = (),
    modality: Modality | None = None,
) -> Capture:
    """Exactly one capture. `white` and `dark` hold references whatever they are called."""
    by_name = _by_name(files)
    scans, references = scans_and_references(scan_sets(list(by_name), modality, are_cubes=True))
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
                f"Only references came ({listed([one for _, _, one in references])}). Send the scan too.",
            )
        photo_in(files, modality)  # refuses them as a photo
        describe(files)  # knows best why these are no cube
        scans = [[FileSet(PurePosixPath(files[0].name).with_suffix(""), tuple(by_name))]]
    if len(scans) > 1:
        raise _not_one_capture([versions[0] for versions in scans], by_name)
    given = assemble_references(white, dark)
    roles = {
        role: getattr(given, role) or _files(one_reference(role, scans[0][0], references), by_name)
        for role in REFERENCE_ROLES
    }
    scan = best_version(scans[0], has_white=bool(roles["white"]))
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
                raise several_references(role, found)
            roles[role] = _files(one, by_name)
    return References(*(roles.get(role, ()) for role in REFERENCE_ROLES))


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
        f"These files hold {len(scans)} scans ({listed(scans)}). Send one at a time; if some are "
        "references, send those as white and dark.",
    )
