"""What scans and training need to know of labels."""

from collections.abc import Iterable, Mapping
from functools import cache

from django.contrib.auth.models import User
from django.db.models import QuerySet

from datasets.problems import InputError
from datasets.tables.cells import narrowing_key
from inspection.errors import Conflict
from inspection.models import Attribute, Dataset, Label, Observation, Sample
from inspection.models.among_few import among_few
from inspection.models.label import as_typed
from inspection.services.attributes import attribute_for, attribute_named, change_attribute, readings_of
from inspection.services.labels import Entry, Spellings, new_label, set_labels
from inspection.services.verdicts import applying, recorded, verdicts_by_sample
from inspection.services.visibility import attributes_of
from mlmodels.cases import TargetKind

_MOST_CODED_CLASSES = 6


def check_values(*, dataset: Dataset, values: Mapping[str, object]) -> None:
    """Refuses values, by attribute name, that record_labels could not store (a word for a number, a list)."""
    for name, value in values.items():
        readings_of(attribute_for(dataset, name, [value]), [value], {})


def record_labels(
    *, samples: Iterable[Sample], values: Mapping[str, object], view: str, timepoint: str, user: User
) -> None:
    """Gives every sample these values, by attribute name. Values from file names are text, even "12.5"."""
    samples = list(dict.fromkeys(samples))
    entries = [
        Entry(one.code, name, [value], view, timepoint) for one in samples for name, value in values.items()
    ]
    if entries:
        set_labels(dataset=samples[0].dataset, entries=entries, user=user)


def move_labels(*, source: Sample, target: Sample, view: str = "", timepoint: str = "", user: User) -> None:
    """Before a merge deletes `source`, moves all that is recorded of it (labels, history, an exclusion).

    Labels that name no view or timepoint are narrowed to the given ones. Raises Conflict if the two samples
    then hold different values for the same attribute, view, timepoint and judge.
    """
    kept = {label[1:5]: label.readings for label in recorded(Label.objects.filter(sample=target))}
    spellings = Spellings(key[1:] for key in kept)

    def moved(own_view: str, own_timepoint: str, judge: str) -> tuple[str, str, str]:
        return spellings.of(own_view or view, own_timepoint or timepoint, judge)

    for label in recorded(Label.objects.filter(sample=source)):
        readings = kept.setdefault((label.attribute_id, *moved(*label[2:5])), label.readings)
        if readings != label.readings:
            name = Attribute.objects.get(pk=label.attribute_id)
            raise Conflict(
                "labels_differ",
                f"{name} is {as_typed(label.readings)} for {source} and {as_typed(readings)} for "
                f"{target}. Correct one, or keep both by giving a view or timepoint.",
            )
    for place in set(source.labels.values_list("view", "timepoint", "judge")):
        fields = ("view", "timepoint", "judge")
        source.labels.filter(**dict(zip(fields, place, strict=True))).update(
            sample=target, **dict(zip(fields, moved(*place), strict=True))
        )
    target.labels.note_company()
    target.observations.note_moved()
    # The two histories interleave, so one sample's cleared label could now hide the other's value.
    now = {label[1:5]: label.readings for label in recorded(Label.objects.filter(sample=target))}
    Label.objects.add(
        new_label(target.pk, *key, readings, created_by=user)
        for key, readings in kept.items()
        if now.get(key) != readings
    )
    source.edits.update(sample=target)
    target.edits.create(what="merge", old=source.code, new=target.code, created_by=user)
    target.excluded = target.excluded or source.excluded
    target.save(update_fields=["excluded"])


def target_named(
    *, dataset: Dataset, name: str, kind: TargetKind | None = None, user: User | None = None
) -> Attribute:
    """The attribute to train on. `kind` answers whether a few whole numbers are classes or numbers."""
    attribute = attribute_named(dataset, name)
    if attribute is None:
        names = ", ".join(attributes_of(dataset).values_list("name", flat=True)[:30])
        advice = f"Choose from {names}." if names else "Import them first."
        raise InputError("unknown_target", f"Dataset {dataset} has no labels named {name!r}. {advice}")
    coded = coded_values(attribute)
    if kind is None and coded and not attribute.kind_confirmed:
        raise InputError(
            "target_kind_needed",
            f"{attribute} holds only the whole numbers {', '.join(map(str, coded))}. Say whether they are "
            "classes or amounts: set the target's kind to class or number.",
        )
    if kind == "class" and attribute.kind == "number" and not coded:
        raise InputError(
            "target_kind_differs",
            f"{attribute} is a measured number. To treat it as classes, change its kind first.",
        )
    if kind is not None and (kind != attribute.kind or not attribute.kind_confirmed):
        change_attribute(attribute=attribute, kind=kind, user=user or dataset.created_by)
    return attribute


def coded_values(attribute: Attribute) -> list[int]:
    """The values of a number that may really be classes."""
    if attribute.kind != "number" or attribute.unit:
        return []
    labels = Label.objects.filter(attribute=attribute).current()
    values = list(labels.values_list("low", flat=True).distinct()[: _MOST_CODED_CLASSES + 1])
    whole = [int(value) for value in values if value is not None and value.is_integer()]
    return sorted(whole) if len(whole) == len(values) <= _MOST_CODED_CLASSES else []


def trainable_observations(dataset: Dataset) -> QuerySet[Observation]:
    """Current, named, and not excluded."""
    named = Observation.objects.current().filter(dataset=dataset, sample__isnull=False)
    left_out = Observation.objects.filter(dataset=dataset).exclude(excluded="")
    return named.exclude(
        among_few("pk", left_out) | among_few("sample", dataset.samples.exclude(excluded=""))
    )


def labels_for(observations: QuerySet[Observation], attribute: Attribute) -> dict[int, str | float]:
    """The label that applies to each observation now, by its id, in a fixed number of queries."""
    key = cache(narrowing_key)
    values = {
        sample: {(key(verdict.view), key(verdict.timepoint)): verdict.value for verdict in verdicts}
        for sample, verdicts in verdicts_by_sample(
            Label.objects.filter(attribute=attribute, sample__in=observations.values("sample")), [attribute]
        ).items()
    }
    return {
        pk: value
        for pk, sample, view, timepoint in observations.values_list("pk", "sample_id", "view", "timepoint")
        if (value := applying(values.get(sample, {}), key(view), key(timepoint))) is not None
    }
