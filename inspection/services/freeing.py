"""Frees the stored files that no row needs. What a row needs is read from the ORM's relations."""

import re
from contextlib import suppress
from datetime import timedelta
from pathlib import PurePosixPath
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.db.models.fields.reverse_related import ManyToOneRel

from inspection import store
from inspection.models import FileEntry, FileSet, StoredFile, Upload
from inspection.services.slices import in_batches

_LONGEST_UNPACKING = timedelta(hours=1)


def free_unused_files() -> int:
    """Gives the bytes freed. Call it after the transaction that deleted the files' owners.

    While a backup runs it frees nothing, and the hourly sweep catches up.
    """
    forsaken = FileSet.objects.filter(~is_needed(FileSet, apart_from=FileEntry))
    for some in in_batches(list(forsaken.values_list("pk", flat=True))):
        with suppress(IntegrityError), transaction.atomic():  # a row has just taken one of them
            sets = forsaken.filter(pk__in=some)
            _forget_uploads_of(sets)
            sets.delete()
    unused = StoredFile.objects.filter(~is_needed(StoredFile))
    return store.remove_now_if_unused(list(unused.values_list("pk", flat=True)))


def _forget_uploads_of(sets: QuerySet[FileSet]) -> None:
    """The resumable upload that brought a file would hold it for another week."""
    entries = FileEntry.objects.filter(file=OuterRef("file"))
    only_there = Exists(entries.filter(file_set__in=sets)) & ~Exists(entries.exclude(file_set__in=sets))
    Upload.objects.filter(only_there, used=True).delete()


def forget_zips_behind(rows: QuerySet[Any]) -> None:
    """Call this before deleting scans or predictions, which keep a zip's entries and not the zip.

    Its upload was used by their maker just before they were made, and its name is part of their files' names
    (see `intake.unpacked`). The time alone would also catch a zip that was refused, and awaits another try.
    """
    zips = Upload.objects.filter(used=True, name__iendswith=".zip", created_by__in=rows.values("created_by"))
    for upload in zips:
        made_from_it = rows.filter(
            created_by=upload.created_by_id,
            created_at__range=(upload.touched_at, upload.touched_at + _LONGEST_UNPACKING),
            files__entries__name__regex=rf"(^|/){re.escape(PurePosixPath(upload.name).stem)}($|[/.])",
        )
        if made_from_it.exists():
            upload.delete()


def relations_to(table: type[Model]) -> list[ManyToOneRel]:
    return [field for field in table._meta.get_fields(include_hidden=True) if isinstance(field, ManyToOneRel)]


def referring_rows(relation: ManyToOneRel, key: object) -> QuerySet[Any]:
    """Also those that their default manager hides, such as what lies in the bin."""
    return relation.field.model._base_manager.filter(**{relation.field.name: key})


def is_needed(table: type[Model], apart_from: type[Model] | None = None) -> Q:
    holders = (one for one in relations_to(table) if one.related_model is not apart_from)
    return Q(*(Exists(referring_rows(one, OuterRef("pk"))) for one in holders), _connector=Q.OR)
