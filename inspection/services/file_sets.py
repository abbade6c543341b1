"""Keeps files under their names and roles, and gives them back as readers want them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import fields

from django.db.models import QuerySet

from datasets.captures import Capture
from datasets.files import NamedFile
from datasets.modality import Modality
from inspection import store
from inspection.models import FileEntry, FileSet
from inspection.plain_writes import insert, insert_alike
from inspection.prepared import Prepared
from inspection.store import HashedFile

FilesByRole = Mapping[str, Sequence[HashedFile]]

_CAPTURE_ROLES = tuple(field.name for field in fields(Capture) if field.name not in ("name", "modality"))


def keep_files(files: FilesByRole) -> FileSet:
    """Call this inside the transaction that links the result to its owner."""
    store.keep_all([file for group in files.values() for file in group])
    file_set = insert(FileSet())
    entries = [
        {"role": role, "name": file.name, "file": file.sha256}
        for role, group in files.items()
        for file in group
    ]
    insert_alike(FileEntry(file_set=file_set), entries)
    return file_set


def files_of(file_set: FileSet) -> dict[str, list[HashedFile]]:
    files = defaultdict(list)
    for entry in _entries(file_set.pk):
        files[entry.role].append(store.stored(entry.name, entry.file))
    return dict(files)


@Prepared
def _entries(file_set: int) -> QuerySet[FileEntry]:
    return FileEntry.objects.filter(file_set=file_set).select_related("file")


def capture_of(name: str, files: FilesByRole, modality: Modality | None = None) -> Capture:
    roles = {role: tuple(files.get(role, ())) for role in _CAPTURE_ROLES}
    return Capture(name=name, modality=modality, **roles)


def roles_of(capture: Capture) -> dict[str, list[HashedFile]]:
    groups: dict[str, Sequence[NamedFile]] = {role: getattr(capture, role) for role in _CAPTURE_ROLES}
    return {role: hashed_files(group) for role, group in groups.items() if group}


def hashed_files(files: Sequence[NamedFile]) -> list[HashedFile]:
    return [file if isinstance(file, HashedFile) else store.hashed(file) for file in files]


def files_for_download(file_set: FileSet) -> list[NamedFile]:
    """Under their own names. A reference that shares its name with another file goes into a folder."""
    named: dict[str, NamedFile] = {}
    for role, group in files_of(file_set).items():
        folder = f"{role}/" if any(file.name in named for file in group) else ""
        named |= {folder + file.name: NamedFile(folder + file.name, file.path) for file in group}
    return list(named.values())


def remove_files(file_set: FileSet) -> None:
    hashes = list(file_set.entries.values_list("file", flat=True))
    file_set.delete()
    store.remove_if_unused(hashes)
