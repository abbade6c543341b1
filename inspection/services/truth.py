"""What scans and training need to know of labels.

FIRST DRAFT: the signatures and docstrings are the contract; the bodies ignore readings, judges and history.
"""

from collections.abc import Iterable, Mapping

from django.contrib.auth.models import User
from django.db.models import QuerySet

from datasets.problems import InputError
from inspection.models import Attribute, Dataset, Label, Observation, Sample
from mlmodels.cases import TargetKind


def check_values(*, dataset: Dataset, values: Mapping[str, object]) -> None:
    """Refuses values, by attribute name, that record_labels could not store (a word for a number, a list)."""


def record_labels(
    *, samples: Iterable[Sample], values: Mapping[str, object], view: str, timepoint: str, user: User
) -> None:
    """Gives every sample these values, by attribute name. Values from file names are text, even "12.5"."""
    for sample in samples:
        for name, value in values.items():
            kind = "class" if isinstance(value, str) else "number"
            attribute, _ = sample.dataset.attributes.get_or_create(name=name, defaults={"kind": kind})
            Label.objects.update_or_create(
                sample=sample,
                attribute=attribute,
                view=view,
                timepoint=timepoint,
                defaults={"value": value, "created_by": user},
            )


def move_labels(*, source: Sample, target: Sample, view: str = "", timepoint: str = "", user: User) -> None:
    """Before a merge deletes `source`, moves all that is recorded of it (labels, history, an exclusion).

    Labels that name no view or timepoint are narrowed to the given ones. Raises Conflict if the two samples
    then hold different values for the same attribute, view, timepoint and judge.
    """
    source.labels.update(sample=target)


def target_named(*, dataset: Dataset, name: str, kind: TargetKind | None = None) -> Attribute:
    """The attribute to train on. `kind` answers whether a few whole numbers are classes or numbers."""
    attribute = dataset.attributes.filter(name__iexact=name).first()
    if attribute is None:
        raise InputError("unknown_target", f"Dataset {dataset} has no labels named {name!r}. Import them first.")
    return attribute


def trainable_observations(dataset: Dataset) -> QuerySet[Observation]:
    """Current, named, and not excluded."""
    return Observation.objects.current().filter(dataset=dataset, sample__isnull=False)


def labels_for(observations: QuerySet[Observation], attribute: Attribute) -> dict[int, str | float]:
    """The label that applies to each observation now, by its id, in a fixed number of queries."""
    labels = dict(attribute.labels.values_list("sample_id", "value"))
    return {pk: labels[sample] for pk, sample in observations.values_list("pk", "sample_id") if sample in labels}
