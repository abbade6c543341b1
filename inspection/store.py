"""The file store. No other module knows where bytes lie.

A file is written as a Draft, made durable, and only then moved under its hash, inside the transaction that
links it to its owner. The row's lock orders that against removal, so no file goes while a row needs it.
"""

import hashlib
import os
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from shutil import rmtree
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import ProtectedError

from datasets.files import NamedFile
from inspection.models import StoredFile

PIECE_BYTES = 252 * 1024  # aligned writes of 256 KiB took twice as long on ext4
_STALE_SECONDS = 24 * 3600


@dataclass(frozen=True)
class HashedFile(NamedFile):
    """A file that is whole on disk, either in the store or ready to move there."""

    sha256: str
    size: int


class Draft:
    """A file on its way in, hashed as it is written."""

    def __init__(self, name: str, folder: Path) -> None:
        descriptor, path = tempfile.mkstemp(dir=folder)
        self._name, self._path = name, Path(path)
        self._file = os.fdopen(descriptor, "wb")
        self._hash = hashlib.sha256()

    def write(self, piece: bytes) -> None:
        self._hash.update(piece)
        self._file.write(piece)

    def finish(self) -> HashedFile:
        with self._file:
            sha256, size = self._hash.hexdigest(), self._file.tell()
            self._file.flush()
            os.fsync(self._file.fileno())
        return HashedFile(self._name, self._path, sha256, size)

    def abandon(self) -> None:
        with suppress(OSError):  # on a full disk, closing fails as writing did
            self._file.close()


def new_scratch_folder() -> Path:
    """On the store's file system, so that keeping a file copies nothing."""
    return Path(tempfile.mkdtemp(dir=_folder("scratch")))


@contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = new_scratch_folder()
    try:
        yield folder
    finally:
        rmtree(folder, ignore_errors=True)


def draft_of(content: bytes, folder: Path, name: str = "") -> HashedFile:
    draft = Draft(name, folder)
    draft.write(content)
    return draft.finish()


def hashed(file: NamedFile) -> HashedFile:
    """For a file that something else wrote into a scratch folder."""
    with file.path.open("r+b") as opened:
        sha256 = hashlib.file_digest(opened, "sha256").hexdigest()
        os.fsync(opened.fileno())
    return HashedFile(file.name, file.path, sha256, file.path.stat().st_size)


def keep(file: HashedFile) -> StoredFile:
    """Call this inside the transaction that links the result to its owner."""
    row, _ = StoredFile.objects.select_for_update().get_or_create(sha256=file.sha256, size=file.size)
    path = path_of(row.sha256)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        os.link(file.path, path)  # not a move: the transaction may still fail and be tried again
        _sync_folder(path.parent)
    return row


def stored(name: str, row: StoredFile) -> HashedFile:
    return HashedFile(name, path_of(row.sha256), row.sha256, row.size)


def path_of(sha256: str) -> Path:
    return settings.BRIXEL_HOME / "files" / sha256[:2] / sha256


def partial_path(upload: UUID) -> Path:
    return _folder("partial") / upload.hex


def remove_if_unused(hashes: Iterable[str | None]) -> None:
    for sha256 in sorted(set(filter(None, hashes))):
        with suppress(ProtectedError), transaction.atomic():
            if row := StoredFile.objects.select_for_update().filter(pk=sha256).first():
                row.delete()
                path_of(sha256).unlink(missing_ok=True)


def remove_stale_scratch() -> None:
    """What killed processes left behind."""
    for folder in _folder("scratch").iterdir():
        with suppress(FileNotFoundError):
            if (
                max(path.stat().st_mtime for path in [folder, *folder.iterdir()])
                < time.time() - _STALE_SECONDS
            ):
                rmtree(folder)


def _folder(name: str) -> Path:
    folder: Path = settings.BRIXEL_HOME / name
    folder.mkdir(exist_ok=True)
    return folder


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
