"""Starting and undoing imports, and clearing away what unapplied ones wrote."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, RestrictedError, Subquery
from django.utils import timezone

from datasets.problems import InputError
from datasets.tables.cells import narrowing_key
from datasets.tables.options import TableOptions
from inspection.errors import Conflict
from inspection.models import Dataset, Label, Observation, Sample, Status, TableImport, TrainingCase
from inspection.models.label import WRITTEN, later_in_place
from inspection.services import jobs
from inspection.services.datasets import lock
from inspection.services.file_sets import keep_files, remove_files
from inspection.services.slices import in_batches
from inspection.services.verdicts import refresh_usual
from inspection.store import HashedFile
from inspection.validation import validated

_KEEP_DRY_RUNS = timedelta(days=1)


class ImportOptions(TableOptions):
    skip_unreadable: bool = False
    join_near_matches: bool = False


@transaction.atomic
def start_import(
    *,
    dataset: Dataset,
    kind: str,
    files: Sequence[HashedFile],
    user: User,
    options: Mapping[str, Any] | None = None,
    dry_run: bool = False,
) -> TableImport:
    """`kind` is labels or spectra. If it is blank, the table decides."""
    if not files:
        raise InputError("no_file", "Send the table as `file`.")
    checked = validated(ImportOptions, options or {}, "options")
    return TableImport.objects.create(
        dataset=dataset,
        kind=kind,
        name=files[0].name if len(files) == 1 else f"{files[0].name} and {len(files) - 1} more",
        files=keep_files({"table": files}),
        options=checked.model_dump(mode="json", exclude_defaults=True),
        dry_run=dry_run,
        job=jobs.enqueue(kind="import_table", dataset=dataset, user=user),
        created_by=user,
    )


@transaction.atomic
def undo_import(*, table_import: TableImport, user: User) -> None:
    """What it replaced counts again at once. Later edits stay, as does all that a model was trained on."""
    lock(table_import.dataset)
    this = TableImport.objects.filter(pk=table_import.pk, applied=True)
    if not this.update(applied=False, undone_by=user, undone_at=timezone.now()):
        raise Conflict(
            "not_applied", f"Import {table_import.pk} is not in force, so there is nothing to undo."
        )
    table_import.refresh_from_db()
    _bring_back_spectra(table_import)
    _hand_over(table_import)
    jobs.enqueue(kind="tidy_imports", dataset=table_import.dataset, user=user)


def _later_than(undone: TableImport) -> QuerySet[TableImport]:
    return undone.dataset.imports.filter(applied=True, pk__gt=undone.pk).order_by("pk")


def _places(observations: QuerySet[Observation], ids: list[int]) -> dict[int, tuple[int, str, str]]:
    listed = observations.values_list("pk", "sample", "view", "timepoint")
    return {
        pk: (sample, narrowing_key(view), narrowing_key(timepoint))
        for some in in_batches(ids)
        for pk, sample, view, timepoint in listed.filter(pk__in=some)
    }


def _bring_back_spectra(undone: TableImport) -> None:
    """Except where a later sheet holds the correction too, or corrects it again: that one takes them over."""
    waiting = _places(Observation.objects.filter(source__applied=True), undone.replaced)
    for heir in _later_than(undone).defer("report") if waiting else ():
        touched = heir.replaced + heir.restated.get("observations", [])
        places = set(_places(undone.observations.all(), touched).values())
        heir.replaced += [pk for pk, place in waiting.items() if place in places]
        heir.save(update_fields=["replaced"])
        waiting = {pk: place for pk, place in waiting.items() if place not in places}
    for ids in in_batches(list(waiting)):
        rows = Observation.objects.filter(pk__in=ids)
        rows.filter(sample__deletion=None).update(retired=False)
        binned = Sample.everything.filter(pk=OuterRef("sample"))
        rows.filter(retired=True).update(deletion=Subquery(binned.values("deletion")))


def _hand_over(undone: TableImport) -> None:
    """Rows that a later sheet holds too were written only once, and now belong to that sheet."""
    for heir, restated in _later_than(undone).values_list("pk", "restated"):
        for relation, ids in restated.items():
            for some in in_batches(ids):
                getattr(undone, relation).filter(pk__in=some).update(source=heir)
    # Judges whom it overruled stay so under a later value with no judge. It wrote its own value after these.
    later = later_in_place().filter(judge="", count__gt=0)
    first = Subquery(later.order_by(WRITTEN).values("source")[:1])
    undone.labels.filter(Exists(later), count=0).update(source=first)


def tidy(dataset: Dataset, still_wanted: Callable[[], None]) -> None:
    over = Q(undone_at__isnull=False) | Q(job__status__in=[Status.FAILED, Status.CANCELLED])
    for table_import in dataset.imports.filter(over, dry_run=False, writer__isnull=False).defer("report"):
        discard(table_import, still_wanted)
        if table_import.undone_at:
            with transaction.atomic():
                lock(dataset)
                refresh_usual(dataset.attributes.all())
        TableImport.objects.filter(pk=table_import.pk).update(writer=None)
    for preview in dataset.imports.filter(dry_run=True, job__finished_at__lt=timezone.now() - _KEEP_DRY_RUNS):
        preview.delete()
        remove_files(preview.files)


def discard(table_import: TableImport, still_wanted: Callable[[], None] = lambda: None) -> None:
    """Removes what an unapplied import wrote. Labels of an undone one stay as their samples' history."""

    def delete(rows: QuerySet[Any]) -> None:
        for ids in in_batches(list(rows.values_list("pk", flat=True))):
            still_wanted()
            with transaction.atomic():
                lock(table_import.dataset)
                rows.filter(pk__in=ids).only("pk").delete()

    if not table_import.undone_at:
        delete(table_import.labels.all())
    delete(table_import.observations.exclude(Exists(TrainingCase.objects.filter(observation=OuterRef("pk")))))
    with transaction.atomic():
        lock(table_import.dataset)
        table_import.observations.update(retired=True)
    others = Label.objects.filter(Q(source__isnull=True) | Q(source__undone_at__isnull=True))
    in_use = Exists(Observation.objects.filter(sample=OuterRef("pk"))) | Exists(
        others.filter(sample=OuterRef("pk"))
    )
    # A sample that has its side in a split keeps it, should it come back.
    delete(table_import.samples.exclude(in_use).filter(sides__isnull=True))
    # Those that an import undone earlier created were kept for this one's labels.
    made = table_import.dataset.attributes.filter(Q(source=table_import) | Q(source__undone_at__isnull=False))
    unused = made.exclude(Exists(others.filter(attribute=OuterRef("pk"))))
    for pk in list(unused.values_list("pk", flat=True)):
        with suppress(RestrictedError):  # a model's target
            delete(unused.filter(pk=pk))
