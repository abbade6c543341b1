"""Finds stored files that are missing or damaged, and files that no row knows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.db import connection

from inspection import store
from inspection.keeping.files import copy_file, fault_of
from inspection.models import FileEntry, FileSet, StoredFile
from inspection.services.freeing import is_needed, referring_rows, relations_to
from inspection.services.slices import in_batches

_OWNERS_NAMED = 3


@dataclass(frozen=True)
class Finding:
    fault: str
    path: Path
    remark: str
    mended: bool = False

    def __str__(self) -> str:
        return f"{self.fault}: {self.path} ({self.remark})"


def database_faults() -> list[str]:
    """PostgreSQL is left to its own checksums."""
    if connection.vendor != "sqlite":
        return []
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA integrity_check")
        return [f"database: {line}" for (line,) in cursor.fetchall() if line != "ok"]


def unsound_files(*, reading: bool = True, mend_from: Path | None = None) -> Iterator[Finding]:
    needed = StoredFile.objects.filter(is_needed(StoredFile))
    for sha256, size in list(needed.values_list("pk", "size")):
        if not (fault := fault_of(sha256, size, reading=reading)) or not needed.filter(pk=sha256).exists():
            continue  # sound, or deleted since
        remark, mended = _use_of(sha256), False
        if mend_from:
            with store.scratch_folder() as scratch:
                spare = copy_file(sha256, mend_from, settings.BRIXEL_HOME, scratch)
            remark, mended = f"{remark}; {f'{spare} in' if spare else 'mended from'} the backup", not spare
        yield Finding(fault, store.path_of(sha256), remark, mended)


def _use_of(sha256: str) -> str:
    entries = FileEntry.objects.filter(file=sha256)[:_OWNERS_NAMED]
    uses = [f"{entry.name} of {owner}" for entry in entries for owner in _owners(FileSet, entry.file_set_id)]
    return ", ".join([*uses, *_owners(StoredFile, sha256)][:_OWNERS_NAMED]) or "due to be freed"


def _owners(table: type[FileSet | StoredFile], key: object) -> list[str]:
    return [
        f"{row._meta.verbose_name} {row.pk}" + (f" in {row.dataset}" if hasattr(row, "dataset") else "")
        for relation in relations_to(table)
        if relation.related_model is not FileEntry
        for row in referring_rows(relation, key)[:_OWNERS_NAMED]
    ]


def orphans(*, set_aside: bool = False) -> Iterator[Finding]:
    """They are never deleted: after a mishap with the database, one may be a scan's only copy."""
    store.remove_failed_arrivals()
    for paths in in_batches(list(store.all_paths())):
        known = set(
            StoredFile.objects.filter(pk__in=[one.name for one in paths]).values_list("pk", flat=True)
        )
        for path in paths:
            if not (re.fullmatch("[0-9a-f]{64}", path.name) and path == store.path_of(path.name)):
                yield _orphan(path, set_aside)
            elif path.name not in known:
                with store.settled(path.name) as has_row:  # it may be on its way in or out
                    found = [] if has_row or not path.exists() else [_orphan(path, set_aside)]
                yield from found


def _orphan(path: Path, set_aside: bool) -> Finding:
    remark = f"{path.lstat().st_size:,} bytes that no row knows"
    if set_aside:
        remark += f"; moved to {store.set_aside(path)}"
    return Finding("orphaned", path, remark, set_aside)
