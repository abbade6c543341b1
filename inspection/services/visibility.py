"""Hides the samples and attributes that only an unfinished or undone import knows of."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from inspection.models import Attribute, Dataset, Label, Observation, Sample


def samples_of(dataset: Dataset) -> QuerySet[Sample]:
    samples = Sample.objects.filter(dataset=dataset)
    unapplied = dataset.imports.filter(applied=False, dry_run=False)
    hiding = list(
        unapplied.filter(Exists(Sample.objects.filter(source=OuterRef("pk")))).values_list("pk", flat=True)
    )
    if not hiding:  # as nearly always, and then counting needs only an index
        return samples
    return samples.filter(
        ~Q(source__in=hiding)
        | Exists(Observation.objects.current().filter(sample=OuterRef("pk")))
        | Exists(Label.objects.in_force().filter(sample=OuterRef("pk")))
    )


def attributes_of(dataset: Dataset) -> QuerySet[Attribute]:
    labelled = Exists(Label.objects.in_force().filter(attribute=OuterRef("pk")))
    return Attribute.objects.filter(
        Q(source__isnull=True) | Q(source__applied=True) | labelled, dataset=dataset
    )
