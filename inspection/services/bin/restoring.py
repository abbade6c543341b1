"""Takes things back out of the bin."""

from collections.abc import Callable
from itertools import count

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery

from datasets.succession import coincide
from inspection.errors import Conflict, NotFound
from inspection.models import Dataset, Deletion, Model, ModelName, Observation, Sample, Scan, Status
from inspection.models.deletion import IN_BIN
from inspection.services.datasets import lock
from inspection.services.samples import sample_coded
from inspection.services.scans import read_again


@transaction.atomic
def restore(*, deletion: Deletion, user: User) -> list[str]:
    """Gives a note for each thing that could not come back just as it was."""
    lock(dataset := deletion.dataset)
    if not Deletion.objects.filter(pk=deletion.pk).exists():
        raise NotFound(f"The {deletion} is no longer in the bin.")
    notes: list[str] = []
    if deletion.kind == "dataset":
        dataset.name = _free(dataset.name, Dataset.objects.all(), notes)
        dataset.deletion = None
        dataset.save(update_fields=["name", "deletion"])
    elif deletion.kind == "model":
        Model.everything.filter(deletion=deletion).update(deletion=None)
    else:
        _restore_samples(deletion, notes)
        _restore_fruit(deletion, _restore_scans(deletion), user, notes)
    deletion.delete()
    for name in ModelName.everything.filter(dataset=dataset, released=True):
        if name.versions.exists():
            name.name, name.released = _free(name.name, ModelName.objects.all(), notes), False
            name.save(update_fields=["name", "released"])
    return notes


def _free(name: str, others: QuerySet[Dataset] | QuerySet[ModelName], notes: list[str]) -> str:
    free = _untaken(name, lambda trial: others.filter(name__iexact=trial).exists(), 64)
    if free != name:
        notes.append(f"The name {name} is in use again, so it is now {free}.")
    return free


def _untaken(name: str, is_taken: Callable[[str], object], longest: int) -> str:
    if not is_taken(name):
        return name
    endings = (f"-restored{number if number > 1 else ''}" for number in count(1))
    return next(trial for ending in endings if not is_taken(trial := name[: longest - len(ending)] + ending))


def _restore_samples(deletion: Deletion, notes: list[str]) -> None:
    for sample in Sample.everything.filter(deletion=deletion):
        code = _untaken(sample.code, lambda trial: sample_coded(deletion.dataset, trial), 200)
        if code != sample.code:
            notes.append(
                f"The code {sample.code} is in use again, so this sample is now {code}. "
                "If the two are one fruit, merge them before you train."
            )
        sample.code, sample.deletion = code, None
        sample.save(update_fields=["code", "deletion"])


def _restore_scans(deletion: Deletion) -> list[Scan]:
    scans = list(Scan.everything.filter(deletion=deletion))
    if twin := deletion.dataset.scans.filter(fingerprint__in=[one.fingerprint for one in scans]).first():
        raise Conflict(
            "duplicate_scan",
            f"The same pixels were uploaded again, as {twin.name}. Delete that scan to restore this one.",
        )
    Scan.everything.filter(deletion=deletion).update(deletion=None)
    return scans


def _restore_fruit(deletion: Deletion, scans: list[Scan], user: User, notes: list[str]) -> None:
    fruit = Observation.objects.filter(deletion=deletion)
    # A fruit whose sample or scan was deleted since then comes back with that.
    samples = Sample.everything.filter(IN_BIN, pk=OuterRef("sample")).values("deletion")
    changed = set(Scan.objects.filter(pk__in=fruit.filter(sample__deletion__isnull=False).values("scan")))
    fruit.filter(sample__deletion__isnull=False).update(discarded=True, deletion=Subquery(samples))
    trays = Scan.everything.filter(IN_BIN, pk=OuterRef("scan")).values("deletion")
    fruit.filter(scan__deletion__isnull=False).update(deletion=Subquery(trays))

    fruit.filter(scan=None).update(discarded=False)
    fruit.filter(discarded=False).update(retired=False)
    for one in fruit.filter(discarded=True).select_related("scan", "sample"):
        assert one.scan is not None
        present = list(one.scan.observations.current())
        if any(coincide(one.fruit(), other.fruit()) for other in present):
            notes.append(f"Another outline now lies where {one.sample} was in {one.scan}. Name that one.")
            continue
        one.position = max((other.position for other in present), default=0) + 1  # until it is read again
        one.retired = one.discarded = False
        one.save(update_fields=["position", "retired", "discarded"])
        changed.add(one.scan)
    for scan in changed | set(scans):
        is_unread = scan.job.status != Status.DONE
        if is_unread or scan in changed:
            read_again(scan, user, segment=is_unread and bool(scan.job.arguments.get("segment")))
