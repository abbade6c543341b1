"""Deletes the bin's rows for good. What a model was made from stays in the bin."""

from collections.abc import Iterable

from django.db import IntegrityError, transaction
from django.db.models import PROTECT, Exists, OuterRef, QuerySet

from inspection.errors import Conflict
from inspection.models import (
    Comparison,
    Dataset,
    Deletion,
    Job,
    Model,
    ModelName,
    Observation,
    Prediction,
    RunAnswer,
    Sample,
    Scan,
    Status,
    TrainingCase,
    TrainingSet,
)
from inspection.services.datasets import lock
from inspection.services.freeing import forget_zips_behind, free_unused_files, relations_to


def empty_bin(*, deletions: Iterable[Deletion]) -> list[Deletion]:
    """Gives the entries that had to stay."""
    waiting = sorted(deletions, key=lambda one: one.kind != "model")
    while len(kept := [one for one in waiting if not _erased(one)]) < len(waiting):
        waiting = kept  # what went may have held the others
    free_unused_files()
    return kept


def erase(*, deletion: Deletion) -> None:
    if empty_bin(deletions=[deletion]):
        raise Conflict("still_needed", why_kept(deletion))


def why_kept(deletion: Deletion) -> str:
    if deletion.kind == "dataset":
        users = Model.everything.filter(training_set__dataset=deletion.dataset_id).exclude(
            name__dataset=deletion.dataset_id
        )
    elif deletion.kind == "model":
        users = Model.everything.filter(corrects__deletion=deletion).exclude(deletion=deletion)
    else:
        users = Model.everything.filter(training_set__cases__observation__in=_fruit_of(deletion))
    # Only this dataset's are named, since the asker may be no member of another.
    own = users.filter(name__dataset=deletion.dataset_id).select_related("name").distinct()[:3]
    holder = ", ".join(model.ref for model in own) or "a model, an evaluation or a running job"
    return f"The {deletion} stays in the bin, since it is needed by {holder}."


def _erased(deletion: Deletion) -> bool:
    try:
        with transaction.atomic():
            lock(deletion.dataset)
            if Deletion.objects.filter(pk=deletion.pk).exists():  # or it has just been restored
                {"dataset": _erase_dataset, "model": _erase_model}.get(deletion.kind, _erase_fruit)(deletion)
                Deletion.objects.filter(pk=deletion.pk).delete()
    except (IntegrityError, Conflict):  # the rows' own RESTRICT says what is needed
        return False
    return True


def _erase_dataset(deletion: Deletion) -> None:
    dataset = deletion.dataset
    _require_idle(dataset.jobs.all())
    forget_zips_behind(Scan.everything.filter(dataset=dataset))
    _erase_models(Model.everything.filter(name__dataset=dataset))
    _erase_predictions_elsewhere(Scan.everything.filter(dataset=dataset), dataset)
    holders = [one.field for one in relations_to(Job) if one.on_delete is PROTECT]
    for field in sorted(holders, key=lambda field: field.model is Scan):
        if field.model is Scan:  # evaluations and comparisons have let go of theirs by now
            dataset.training_sets.all().delete()
        field.model._base_manager.filter(**{f"{field.name}__dataset": dataset}).delete()
    Dataset.everything.filter(pk=dataset.pk).delete()


def _erase_model(deletion: Deletion) -> None:
    _erase_models(Model.everything.filter(deletion=deletion))


def _erase_models(models: QuerySet[Model]) -> None:
    _require_idle(Job.objects.filter(pk__in=models.values("job")))
    rows = list(models.values_list("name", "comparison", "training_set", "evaluations__training_set"))
    names, compared, trained, tested = zip(*rows, strict=True) if rows else ((),) * 4
    for comparison in Comparison.objects.filter(pk__in=set(compared) - {None}, ranking__isnull=False):
        _close_ranks(comparison, set(models.values_list("pk", flat=True)))
    forget_zips_behind(Prediction._base_manager.filter(model__in=models))
    models.delete()
    for table, field, ids in ((ModelName, "name", names), (Comparison, "comparison", compared)):
        remaining = Model.everything.filter(**{field: OuterRef("pk")})
        table._base_manager.filter(~Exists(remaining), pk__in=set(ids) - {None}).delete()
    for training_set in TrainingSet.objects.filter(pk__in={*trained, *tested} - {None}):
        shared = Model.everything.filter(training_set=training_set)
        if not shared.exists():
            training_set.delete()


def _close_ranks(comparison: Comparison, leaving: set[int]) -> None:
    """A standing finds its candidate by counting, and the others keep their ranks."""
    before = list(
        comparison.candidates(manager="everything").order_by("version").values_list("pk", flat=True)
    )
    places = {pk: place for place, pk in enumerate(pk for pk in before if pk not in leaving)}
    assert comparison.ranking is not None
    for standing in comparison.ranking["standings"]:
        if standing["index"] >= 0:
            standing["index"] = places.get(before[standing["index"]], -1)
    comparison.save(update_fields=["ranking"])


def _fruit_of(deletion: Deletion) -> QuerySet[Observation]:
    of_scans = Observation.objects.filter(scan__in=Scan.everything.filter(deletion=deletion))
    return of_scans | Observation.objects.filter(sample__in=Sample.everything.filter(deletion=deletion))


def _erase_fruit(deletion: Deletion) -> None:
    if TrainingCase.objects.filter(observation__in=_fruit_of(deletion)).exists():
        raise Conflict("still_needed", "A model was made from it.")
    scans = Scan.everything.filter(deletion=deletion)
    _erase_predictions_elsewhere(scans, deletion.dataset)
    forget_zips_behind(scans)
    scans.delete()
    samples = Sample.everything.filter(deletion=deletion)
    seen = Observation.objects.filter(sample__in=samples)
    seen.filter(scan=None).delete()
    seen.update(sample=None)  # a discarded outline keeps its tray from finding the fruit again
    RunAnswer.objects.filter(sample__in=samples).delete()
    samples.delete()


def _erase_predictions_elsewhere(scans: QuerySet[Scan], dataset: Dataset) -> None:
    """By other datasets' models. Only the scan keeps them from those datasets' members."""
    Prediction._base_manager.filter(scan__in=scans).exclude(job__dataset=dataset).delete()


def _require_idle(jobs: QuerySet[Job]) -> None:
    if jobs.filter(status=Status.RUNNING).exists():
        raise Conflict("still_needed", "A cancelled job has not stopped yet.")
