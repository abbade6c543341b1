"""The file store. No other module knows where bytes lie.

A file is written as a Draft, made durable, and only then moved under its hash, inside the transaction that
links it to its owner. The row's lock orders that against removal, so no file goes while a row needs it.
A file with no row is removed only if it is known to come from a transaction that failed: a wrong or empty
database must never cost a scan.
"""

import fcntl
import hashlib
import os
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from shutil import rmtree
from uuid import UUID

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, IntegrityError, transaction

from datasets.files import NamedFile
from inspection.errors import Conflict
from inspection.models import StoredFile
from inspection.plain_writes import insert_alike
from inspection.syncing import EarlySync, sync

PIECE_BYTES = 252 * 1024  # aligned writes of 256 KiB took twice as long on ext4
_REMOVAL_LOCK = "removal.lock"
_STALE_SECONDS = 24 * 3600


@dataclass(frozen=True)
class HashedFile(NamedFile):
    """A file that is whole, either in the store or ready to move there."""

    sha256: str
    size: int


class Draft:
    """A file on its way in, hashed as it is written."""

    def __init__(self, name: str, folder: Path) -> None:
        descriptor, path = tempfile.mkstemp(dir=folder)
        self._name, self._path = name, Path(path)
        self._file = os.fdopen(descriptor, "wb")
        self._hash, self._early_sync = hashlib.sha256(), EarlySync(self._path)

    def write(self, piece: bytes) -> None:
        self._hash.update(piece)
        self._file.write(piece)
        self._early_sync.wrote(len(piece))

    def finish(self) -> HashedFile:
        with self._file:
            sha256, size = self._hash.hexdigest(), self._file.tell()
            self._file.flush()
            # Only a head start for `put_in_place`, so that no transaction waits for a large file.
            if not path_of(sha256).exists():  # a line sends the same references with every scan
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
    keep_all([file])
    return StoredFile.from_db(DEFAULT_DB_ALIAS, ["sha256", "size"], [file.sha256, file.size])


def keep_all(files: Iterable[HashedFile]) -> None:
    # In one order for everyone, so that two uploads that share references cannot deadlock.
    by_hash = dict(sorted({file.sha256: file for file in files}.items()))
    rows = [{"sha256": sha256, "size": file.size} for sha256, file in by_hash.items()]
    # Updating a row that is there already locks it.
    insert_alike(StoredFile(), rows, on_conflict="(sha256) DO UPDATE SET size = excluded.size")
    for file in by_hash.values():
        _move_in(file)


def _move_in(file: HashedFile) -> None:
    path, mark = path_of(file.sha256), settings.BRIXEL_HOME.joinpath("arriving", file.sha256)
    if not file.path.exists():
        raise Conflict("file_removed", f"{file.name} was deleted just now. Send it again.")
    if not path.exists() or path.stat().st_size != file.size:  # or damaged, and here is a sound copy
        path.unlink(missing_ok=True)
        _folder("arriving").joinpath(mark.name).touch()
        put_in_place(file.path, path, os.link)  # not a move: the transaction may fail and be tried again
    transaction.on_commit(partial(mark.unlink, missing_ok=True))


def put_in_place(finished: Path, path: Path, how: Callable[[Path, Path], None] = os.replace) -> None:
    """The one way in which a file gets its lasting name, so that a power cut takes neither."""
    if not path.parent.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        sync(path.parent.parent)
    sync(finished)
    how(finished, path)
    sync(path.parent)


def stored(name: str, row: StoredFile) -> HashedFile:
    return HashedFile(name, path_of(row.sha256), row.sha256, row.size)


def path_of(sha256: str, home: Path | None = None) -> Path:
    """`home` may be a backup, which is laid out alike."""
    return (home or settings.BRIXEL_HOME).joinpath("files", sha256[:2], sha256)


def all_paths() -> Iterator[Path]:
    """Every file that lies in the store, whatever its name."""
    return (path for path in (settings.BRIXEL_HOME / "files").rglob("*") if not path.is_dir())


def checkpoints_folder() -> Path:
    """Holds a folder for each training job that is under way, named by its id."""
    return _folder("checkpoints")


def partial_path(upload: UUID) -> Path:
    return _folder("partial") / upload.hex


def remove_if_unused(hashes: Iterable[str | None]) -> None:
    """Once the caller's transaction, if any, has committed: a rollback cannot bring a file back."""
    listed = list(filter(None, hashes))
    transaction.on_commit(lambda: remove_now_if_unused(listed), robust=True)


def remove_now_if_unused(hashes: Iterable[str]) -> int:
    """Gives the bytes freed."""
    freed = 0
    for sha256 in sorted(set(hashes)):
        # Both a ProtectedError and the database's own refusal are IntegrityErrors.
        with _may_remove() as allowed, suppress(IntegrityError), transaction.atomic(durable=True):
            if allowed and (row := StoredFile.objects.select_for_update().filter(pk=sha256).first()):
                row.delete()
                path_of(sha256).unlink(missing_ok=True)
                freed += row.size
    return freed


@contextmanager
def _may_remove() -> Iterator[bool]:
    with (settings.BRIXEL_HOME / _REMOVAL_LOCK).open("a+") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            allowed = True
        except BlockingIOError:
            allowed = False
        yield allowed


@contextmanager
def removals_paused() -> Iterator[None]:
    """For a backup. Rows may still be deleted, and their files go with a later sweep."""
    with (settings.BRIXEL_HOME / _REMOVAL_LOCK).open("a+") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def settled(sha256: str) -> Iterator[bool]:
    """Says whether the file has a row, and holds off whoever would keep or remove it meanwhile."""
    with transaction.atomic(durable=True):
        # Inserting waits for another transaction's insert, which no query would see.
        _, is_new = StoredFile.objects.select_for_update().get_or_create(pk=sha256, defaults={"size": 0})
        yield not is_new
        transaction.set_rollback(True)


def remove_failed_arrivals() -> None:
    """Files that were moved in by a transaction that never committed."""
    for mark in _folder("arriving").iterdir():
        with settled(mark.name) as has_row:
            if not has_row and mark.exists():
                path_of(mark.name).unlink(missing_ok=True)
            mark.unlink(missing_ok=True)


def set_aside(orphan: Path) -> Path:
    """Out of the store, to where a person can look at it."""
    return orphan.rename(Path(tempfile.mkdtemp(dir=_folder("orphans"))) / orphan.name)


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
