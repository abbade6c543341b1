"""Resumable uploads, and the names that uploaded files go by."""

import fcntl
import hashlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import IO
from uuid import UUID

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from datasets.files import NamedFile
from datasets.problems import InputError
from inspection import store
from inspection.errors import Conflict, NotFound, TooLarge
from inspection.models import Upload
from inspection.services import disk
from inspection.syncing import EarlySync

KEPT_FOR = timedelta(days=7)
_USED_KEPT_ON_LOW_DISK_FOR = timedelta(hours=1)
LONGEST_NAME = 1000

# How far each unfinished upload is hashed. One whose pieces did not all come here is read again at its end.
_digests: dict[UUID, tuple[int, "hashlib._Hash"]] = {}


def clean_file_name(name: str) -> str:
    """Keeps the folders, which name patterns and camera layouts need, and nothing that leads out of them."""
    printable = "".join(filter(str.isprintable, name))
    parts = [part for part in re.split(r"[/\\]", printable) if part.strip(". ") and not part.endswith(":")]
    if not parts or len(printable) > LONGEST_NAME:
        raise InputError("bad_file_name", f"A file needs a name of 1 to {LONGEST_NAME} characters.")
    return "/".join(parts)


def start(*, name: str, size: int, user: User) -> Upload:
    if size > settings.BRIXEL_MAX_UPLOAD_BYTES:
        raise TooLarge(
            f"{name} holds {size:,} bytes, and the limit is {settings.BRIXEL_MAX_UPLOAD_BYTES:,} "
            "(BRIXEL_MAX_UPLOAD_GB)."
        )
    disk.require_room(size)
    return Upload.objects.create(name=clean_file_name(name), size=size, created_by=user)


def upload_for(user: User, pk: UUID) -> Upload:
    upload = Upload.objects.filter(pk=pk, created_by=user).select_related("file").first()
    if upload is None:
        raise NotFound(f"You have no upload {pk}. One is kept for {KEPT_FOR.days} days; start it again.")
    return upload


def offset_of(upload: Upload) -> int:
    if upload.file_id:
        return upload.size
    partial = store.partial_path(upload.pk)
    # The last byte counts only once the file is kept, so a crash just before that is resumed like any other.
    return min(partial.stat().st_size, upload.size - 1) if upload.size and partial.exists() else 0


def append(*, upload: Upload, offset: int, read: Callable[[int], bytes]) -> Upload:
    """Whatever arrives is kept, also when the connection breaks.

    The lock is never held while waiting for the sender, since a pulled cable ends no request. Of two
    requests, the one that falls behind finds the file longer than it left it, and gives way.
    """
    path = store.partial_path(upload.pk)
    with path.open("ab") as partial:
        with _alone(partial):
            upload.refresh_from_db()
            if upload.file_id:
                path.unlink(missing_ok=True)
            if offset != offset_of(upload):
                raise _wrong_offset(upload)
            if upload.file_id:
                return upload
            partial.truncate(offset)
        end = _receive(upload, offset, read, partial)
        with _alone(partial):
            _require_length(upload, partial, end)
            os.fsync(partial.fileno())
            whole = end == upload.size and _whole(upload, path)
            with transaction.atomic():
                upload.file = store.keep(whole) if whole else None
                upload.save()
            if whole:
                path.unlink()
    return upload


@contextmanager
def _alone(partial: IO[bytes]) -> Iterator[None]:
    fcntl.flock(partial, fcntl.LOCK_EX)
    try:
        yield
    finally:
        fcntl.flock(partial, fcntl.LOCK_UN)


def _wrong_offset(upload: Upload) -> Conflict:
    detail = f"The server has {offset_of(upload)} bytes of {upload.name}. Continue from there."
    return Conflict("wrong_offset", detail)


def _require_length(upload: Upload, partial: IO[bytes], length: int) -> None:
    held = os.fstat(partial.fileno())
    # Once the file is whole and kept, what this request holds open is the stored file, which must not change.
    is_gone = not held.st_nlink or (length == upload.size and not _is_partial(upload, held))
    if held.st_size != length or is_gone:
        raise _wrong_offset(upload_for(upload.created_by, upload.pk))


def _is_partial(upload: Upload, held: os.stat_result) -> bool:
    path = store.partial_path(upload.pk)
    return path.exists() and os.path.samestat(held, path.stat())


def _receive(upload: Upload, offset: int, read: Callable[[int], bytes], partial: IO[bytes]) -> int:
    """Gives the file's new length."""
    end, early_sync = offset, EarlySync(store.partial_path(upload.pk))
    while piece := read(store.PIECE_BYTES):
        with _alone(partial):
            _require_length(upload, partial, end)
            hashed_bytes, digest = _digests.pop(upload.pk, (0, hashlib.sha256()))
            if end + len(piece) > upload.size:
                partial.truncate(offset)
                raise TooLarge(f"{upload.name} was announced with {upload.size:,} bytes, and more were sent.")
            partial.write(piece)
            partial.flush()
            if hashed_bytes == end:
                digest.update(piece)
                _digests[upload.pk] = end + len(piece), digest
        end += len(piece)
        early_sync.wrote(len(piece))
    return end


def _whole(upload: Upload, path: Path) -> store.HashedFile:
    hashed_bytes, digest = _digests.pop(upload.pk, (0, hashlib.sha256()))
    if hashed_bytes == upload.size:
        return store.HashedFile(upload.name, path, digest.hexdigest(), upload.size)
    return store.hashed(NamedFile(upload.name, path))


def finished_files(user: User, ids: Sequence[UUID]) -> list[store.HashedFile]:
    files = []
    for pk in ids:
        upload = upload_for(user, pk)
        if upload.file is None:
            raise Conflict(
                "upload_unfinished",
                f"Only {offset_of(upload):,} of the {upload.size:,} bytes of {upload.name} have arrived.",
            )
        files.append(store.stored(upload.name, upload.file))
        Upload.objects.filter(pk=pk).update(used=True, touched_at=timezone.now())
    return files


def remove(*, upload: Upload) -> None:
    _digests.pop(upload.pk, None)
    store.partial_path(upload.pk).unlink(missing_ok=True)
    upload.delete()
    store.remove_if_unused([upload.file_id])


def remove_stale() -> None:
    stale = Upload.objects.filter(touched_at__lt=timezone.now() - KEPT_FOR)
    if disk.is_low():
        stale |= Upload.objects.filter(used=True, touched_at__lt=timezone.now() - _USED_KEPT_ON_LOW_DISK_FOR)
    for upload in stale:
        remove(upload=upload)
