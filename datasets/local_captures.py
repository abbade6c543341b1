"""Finds captures on this machine's own disk, for commands and notebooks."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from datasets.archives import is_zip, unpack_zip
from datasets.captures import REFERENCE_ROLES, Capture, assemble_capture
from datasets.file_sets import CAMERA_FOLDERS, reference_role
from datasets.files import NamedFile
from datasets.grouping import Grouping, group_captures
from datasets.image_series import with_images_settled
from datasets.image_sets import may_be_a_band
from datasets.modality import Modality
from datasets.photos.photo import is_photo
from datasets.problems import InputError

Refused = dict[str, InputError] | None


def find_captures(
    paths: Sequence[Path | str], modality: Modality | None = None, *, refused: Refused = None
) -> list[Capture]:
    """Each path is a folder, a zip, or any one file of a capture.

    `modality` is what they are all said to be. With `refused`, faults are noted there and not raised.
    """
    absolute = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100
    captures = []
    for path in absolute:
        with _noting(refused, path.name):
            captures += [replace(capture, modality=modality) for capture in _at(path, modality, refused)]
    distinct = list({frozenset(file.path for file in one.scan): one for one in captures}.values())
    # References that were named beside scans serve those scans. Named alone, they are what was asked for.
    roles = ["scan" if is_photo(one.scan) else reference_role(Path(one.name).name)[0] for one in distinct]
    scans = [one for one, role in zip(distinct, roles, strict=True) if role == "scan"]
    named = {role: one.scan for one, role in zip(distinct, roles, strict=True) if roles.count(role) == 1}
    white, dark, white_dark = (named.get(role, ()) for role in REFERENCE_ROLES)
    return [
        replace(one, white=white, dark=dark or one.dark, white_dark=white_dark)
        if white and not one.white
        else one
        for one in scans
    ] or distinct


@contextmanager
def _noting(refused: Refused, name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if refused is None:
            raise
        refused[name] = error


def _at(path: Path, modality: Modality | None, refused: Refused) -> list[Capture]:
    if not path.exists():
        raise InputError("file_not_found", f"There is no file or folder {path}.")
    if path.is_dir():
        return _all_in(_named(path.rglob("*"), _capture_folder(path).parent), modality, refused)
    if is_zip(path.name):
        folder = Path(tempfile.mkdtemp(prefix="brixel-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        unpacked = unpack_zip(NamedFile(path.name, path), folder)
        flat = not any("/" in file.name for file in unpacked)
        named = [replace(file, name=f"{path.stem}/{file.name}") if flat else file for file in unpacked]
        return _all_in(named, modality, refused)
    file = NamedFile(f"{path.parent.name}/{path.name}".lstrip("/"), path)
    if modality != "cube" and is_photo([file]) and (modality or not may_be_a_band(path.name)):
        return [assemble_capture([file])]
    return [_holding(path, modality)]


def _capture_folder(folder: Path) -> Path:
    return folder.parent if folder.name.lower() in CAMERA_FOLDERS else folder


def _named(paths: Iterable[Path], root: Path) -> list[NamedFile]:
    return [NamedFile(path.relative_to(root).as_posix(), path) for path in sorted(paths) if path.is_file()]


def _all_in(files: list[NamedFile], modality: Modality | None, refused: Refused) -> list[Capture]:
    by_name = {file.name: file for file in files}
    grouping = with_images_settled(group_captures(list(by_name), modality=modality), by_name, modality)
    if not grouping.captures:
        return [assemble_capture(files)]
    captures = []
    for index, group in enumerate(grouping.captures):
        with _noting(refused, group.name):
            captures.append(_assembled(index, grouping, by_name))
    return captures


def _holding(path: Path, modality: Modality | None) -> Capture:
    home = _capture_folder(path.parent)
    beside = list(path.parent.iterdir())
    if home != path.parent:  # Specim may save white and dark as captures of their own
        siblings = (folder for folder in home.parent.iterdir() if reference_role(folder.name)[0] != "scan")
        beside += [file for folder in siblings for file in folder.glob("capture/*")]
    by_name = {file.name: file for file in _named(beside, home.parent)}
    name = path.relative_to(home.parent).as_posix()
    grouping = with_images_settled(group_captures(list(by_name), modality=modality), by_name, modality)
    for index, group in enumerate(grouping.captures):
        if name in group.files:
            if group.problem and group.problem.code == "ambiguous_files" and name != group.files[0]:
                return assemble_capture([by_name[group.files[0]], by_name[name]])  # naming it settles which
            capture = _assembled(index, grouping, by_name)
            for role in REFERENCE_ROLES:
                if by_name[name] in getattr(capture, role):
                    return Capture(name.removesuffix(path.suffix), getattr(capture, role))
            return capture
    for reference in grouping.references:
        if name in reference.files:
            return Capture(reference.name, tuple(by_name[file] for file in reference.files))
    stems = (path.name.lower(), path.stem.lower())
    pair = [
        file
        for file in by_name.values()
        if file.path.stem.lower() in stems or file.path.name.lower() in stems
    ]
    return assemble_capture(
        pair if any(file.path.suffix.lower() == ".hdr" for file in pair) else [by_name[name]]
    )


def _assembled(index: int, grouping: Grouping, by_name: dict[str, NamedFile]) -> Capture:
    """With no references of its own, a capture takes the one pair that lies in its folder."""
    group = grouping.captures[index]
    names = list(group.files)
    if not group.has_references:
        folder = Path(group.name).parent
        for role in REFERENCE_ROLES:
            beside = [
                one for one in grouping.references if one.role == role and Path(one.name).parent == folder
            ]
            if len(beside) == 1:
                names += beside[0].files
    capture = assemble_capture([by_name[name] for name in names])
    if group.problem:
        raise group.problem
    return capture
