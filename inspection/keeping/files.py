"""Checks stored files against their names, and copies them between homes without spreading damage."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from django.db.backends.base.base import BaseDatabaseWrapper as Database

from inspection import store
from inspection.keeping.rows import tables_of
from inspection.services.freeing import is_needed


def needed_files(database: Database) -> Iterator[tuple[str, int]]:
    """Each one's hash and size."""
    table = tables_of(database).get_model("inspection", "StoredFile")
    return table.objects.using(database.alias).filter(is_needed(table)).values_list("pk", "size").iterator()


def fault_of(sha256: str, size: int, home: Path | None = None, *, reading: bool = True) -> str | None:
    """Without `reading`, only the size is compared."""
    try:
        with store.path_of(sha256, home).open("rb") as file:
            is_sound = os.fstat(file.fileno()).st_size == size and (
                not reading or hashlib.file_digest(file, "sha256").hexdigest() == sha256
            )
    except FileNotFoundError:
        return "missing"
    except OSError as error:
        return f"unreadable ({error.strerror})"
    return None if is_sound else "damaged"


def copy_file(sha256: str, source: Path, target: Path, scratch: Path) -> str | None:
    """From one home to another, through `scratch` in the latter. Gives the source's fault, if it has one."""
    pieces, draft = _pieces(store.path_of(sha256, source)), store.Draft(sha256, scratch)
    try:
        for piece in pieces:
            draft.write(piece)
    except _Unreadable as error:
        return str(error)
    finally:
        copied = draft.finish()
    if copied.sha256 != sha256:
        copied.path.unlink()
        return "damaged"
    store.put_in_place(copied.path, store.path_of(sha256, target))
    return None


class _Unreadable(Exception):
    """One bad source is passed over, whereas a target that cannot be written ends the copying."""


def _pieces(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            while piece := file.read(store.PIECE_BYTES):
                yield piece
    except FileNotFoundError:
        raise _Unreadable("missing") from None
    except OSError as error:
        raise _Unreadable(f"unreadable ({error.strerror})") from None
