"""Which of a model's labels are no longer what it learned, found from what has happened since."""

import hashlib
from collections.abc import Mapping

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from inspection.models import Label, Observation, TrainingCase, TrainingSet
from inspection.models.sample import binned_samples
from inspection.services.datasets import lock
from inspection.services.marks import Marks, marks_on
from inspection.services.remembered import remembered
from inspection.services.slices import in_batches
from inspection.services.truth import labels_for


def labels_of_cases(
    observations: QuerySet[Observation], training_set: TrainingSet, marks: Mapping[int, Marks]
) -> tuple[dict[int, str | float], dict[int, str]]:
    """The recorded labels, and those that follow from regions where there is none."""
    recorded = labels_for(observations, training_set.attribute)
    if not training_set.from_regions:
        return recorded, {}
    sound = training_set.sound_class or None
    return recorded, {pk: one.label(sound) for pk, one in marks.items() if pk not in recorded}


def note_basis(training_set: TrainingSet) -> None:
    """Call this with the dataset locked since its cases were read."""
    samples = training_set.cases.values("observation__sample")
    labels = Label.objects.filter(attribute=training_set.attribute, sample__in=samples).in_force()
    imports = training_set.dataset.imports.values_list("pk", flat=True)
    training_set.last_label = labels.aggregate(last=Max("pk", default=0))["last"]
    training_set.imports = {
        "applied": list(imports.filter(applied=True)),
        "undone": list(imports.filter(undone_at__isnull=False)),
    }
    training_set.fingerprint = _fingerprint(training_set)
    training_set.save(update_fields=["last_label", "imports", "fingerprint"])


def note_missing_bases() -> None:
    """For sets frozen before 0.3.0, whose every label would otherwise be compared after each change."""
    has_cases = Exists(TrainingCase.objects.filter(training_set=OuterRef("pk")))
    for training_set in TrainingSet.objects.filter(has_cases, imports={}):
        with transaction.atomic():
            lock(training_set.dataset)
            for codes in in_batches(changed_labels(training_set)):
                training_set.cases.filter(sample_code__in=codes).update(moved=True)  # so they stay in doubt
            note_basis(training_set)


def changed_labels(training_set: TrainingSet) -> list[str]:
    """The codes of the samples whose label or regions are no longer what the model learned."""
    return sorted({code for code, _ in changed_samples(training_set)})


def changed_samples(training_set: TrainingSet) -> list[tuple[str, int | None]]:
    """In order, each one's code as it was learned, and its id now."""
    return remembered(
        training_set.dataset_id,
        ("changed", training_set.pk),
        lambda: differing(training_set, _in_doubt(training_set)),
    )


def differing(training_set: TrainingSet, observations: QuerySet[Observation]) -> list[tuple[str, int | None]]:
    from_regions = training_set.from_regions
    marks = marks_on(observations, training_set.attribute) if from_regions else {}
    recorded, derived = labels_of_cases(observations, training_set, marks)
    frozen = training_set.cases.filter(observation__in=observations).values_list(
        "observation", "sample_code", "observation__sample", "label", "regions"
    )
    changed = {
        (code, sample)
        for pk, code, sample, label, regions in frozen.iterator()
        if recorded.get(pk, derived.get(pk)) != label
        or (from_regions and marks.get(pk, Marks()).regions != regions)
    }
    return sorted(changed, key=lambda one: one[0])


def _in_doubt(training_set: TrainingSet) -> QuerySet[Observation]:
    """A label changes by a newer one, with its import, with the bin, or because its fruit was moved."""
    if _fingerprint(training_set) != training_set.fingerprint:
        return Observation.objects.filter(cases__training_set=training_set)
    then, attribute = training_set.imports, training_set.attribute_id
    turned = training_set.dataset.imports.filter(dry_run=False).exclude(
        Q(pk__in=then["applied"], applied=True) | Q(pk__in=then["undone"])
    )
    newer = Label.objects.filter(attribute=attribute, pk__gt=training_set.last_label)
    imported = Label.objects.filter(attribute=attribute, source__in=list(turned.values_list("pk", flat=True)))
    samples = newer.values("sample").union(imported.values("sample"), binned_samples().values("pk"))
    moved = training_set.cases.filter(moved=True).values("observation")
    return Observation.objects.filter(Q(sample__in=samples) | Q(pk__in=moved))


def _fingerprint(training_set: TrainingSet) -> str:
    """Of what may change every label at once. Readings never change, save by an edit of their attribute."""
    attribute = training_set.attribute
    regions = attribute.regions.current().values_list("pk", flat=True) if training_set.from_regions else []
    basis = (attribute.kind, float(attribute.factor), attribute.edits.count(), list(regions))
    return hashlib.sha256(repr(basis).encode()).hexdigest()
