"""Moves datasets, scans, samples and models to the bin. Nothing is lost here."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from inspection.errors import Conflict, NotFound
from inspection.models import Dataset, Deletion, Job, Model, Observation, Sample, Scan, TrainingCase
from inspection.models.job import UNFINISHED
from inspection.services import jobs
from inspection.services.datasets import lock
from inspection.services.observations import lock_scan
from inspection.services.scans import read_again


@transaction.atomic
def delete_dataset(*, dataset: Dataset, user: User) -> Deletion:
    lock(dataset)
    deletion = dataset.deletions.create(kind="dataset", name=dataset.name, created_by=user)
    _hide(Dataset.objects.filter(pk=dataset.pk), deletion)
    dataset.model_names.update(released=True)
    _cancel(dataset.jobs.all())
    return deletion


@transaction.atomic
def delete_scan(*, scan: Scan, user: User) -> Deletion:
    """Samples that only this scan knows of go with it. Those with labels stay."""
    lock_scan(scan)
    deletion = scan.dataset.deletions.create(kind="scan", name=scan.name, created_by=user)
    shown = Sample.objects.filter(pk__in=scan.observations.values("sample"), excluded="", source=None)
    elsewhere = Observation.objects.filter(sample=OuterRef("pk")).exclude(scan=scan)
    bare = shown.filter(~Exists(elsewhere), labels__isnull=True)
    _require_sides_given(bare)
    bare.update(deletion=deletion)
    _hide_scans([scan.pk], deletion)
    return deletion


@transaction.atomic
def delete_sample(*, sample: Sample, user: User) -> Deletion:
    """With its labels, spectra and the scans that show nothing else. A tray's outline is discarded."""
    lock(sample.dataset)
    deletion = sample.dataset.deletions.create(kind="sample", name=sample.code, created_by=user)
    this = Sample.objects.filter(pk=sample.pk)
    _require_sides_given(this)
    _hide(this, deletion)
    seen = sample.observations.filter(retired=False)
    scans = Scan.objects.filter(pk__in=seen.values("scan"))
    others = Observation.objects.filter(scan=OuterRef("pk"), retired=False).exclude(sample=sample)
    trays = list(scans.filter(Exists(others)))
    _hide_scans(list(scans.filter(~Exists(others)).values_list("pk", flat=True)), deletion)
    seen.filter(scan__isnull=False).update(retired=True, discarded=True, deletion=deletion)
    seen.update(retired=True, deletion=deletion)
    for tray in trays:
        read_again(tray, user)
    return deletion


@transaction.atomic
def delete_model(*, model: Model, user: User, every_version: bool = False) -> Deletion:
    name = model.name
    lock(name.dataset)
    name.refresh_from_db()
    versions = name.versions.all() if every_version else name.versions.filter(pk=model.pk)
    is_whole = every_version or not name.versions.exclude(pk=model.pk).exists()
    if model.live and not is_whole:
        raise Conflict(
            "model_live",
            f"Scripts that ask for {name} get {model.ref}. Promote another version first, or delete all.",
        )
    listed = list(versions)
    rankings = Job.objects.filter(pk__in=versions.values("comparison__job"), status__in=UNFINISHED)
    if not is_whole and rankings.exists():
        raise Conflict("comparison_running", f"{model.ref} is still being compared. Wait, or cancel that.")
    own = Q(pk__in=rankings)
    for path in ("job", "predictions__job", "evaluations__job", "runs__job", "predictions__amendments__job"):
        own |= Q(pk__in=versions.values(path))
    _cancel(Job.objects.filter(own))
    title = name.name if len(listed) > 1 else model.ref
    deletion = name.dataset.deletions.create(kind="model", name=title, created_by=user)
    _hide(versions, deletion)
    name.released, name.last_deleted = is_whole, max(name.last_deleted, *(one.version for one in listed))
    name.save(update_fields=["released", "last_deleted"])
    return deletion


def _hide(rows: QuerySet[Dataset] | QuerySet[Sample] | QuerySet[Model], deletion: Deletion) -> None:
    if not rows.update(deletion=deletion):
        raise NotFound(f"The {deletion} was deleted meanwhile.")


def _hide_scans(ids: Collection[int], deletion: Deletion) -> None:
    Observation.objects.filter(scan__in=ids, retired=False).update(retired=True, deletion=deletion)
    Scan.objects.filter(pk__in=ids).update(deletion=deletion)
    _cancel(deletion.dataset.jobs.filter(kind="ingest", arguments__scan__in=ids))


def _cancel(some: QuerySet[Job]) -> None:
    for job in some.filter(status__in=UNFINISHED).select_for_update():
        jobs.cancel(job=job)


def _require_sides_given(samples: QuerySet[Sample]) -> None:
    """A split cannot see a deleted sample's side, and would give it a second one."""
    waiting = TrainingCase.objects.filter(side="", training_set__trained__job__status__in=UNFINISHED)
    if waiting.filter(observation__sample__in=samples).exists():
        raise Conflict(
            "training_waits", "A training on this fruit has not begun yet. Wait until it has, or cancel it."
        )
