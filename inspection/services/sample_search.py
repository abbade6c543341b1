"""Finds samples by any attribute, with the value that readings and judges come to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db.models import Avg, Count, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from datasets.problems import InputError
from datasets.tables.cells import clean, number
from inspection.models import Attribute, Dataset, Label, Observation, Sample
from inspection.models.label import SAME_PLACE
from inspection.services.attributes import attribute_named
from inspection.services.verdicts import Verdict, flagged_samples, samples_with, verdicts_by_sample
from inspection.services.visibility import attributes_of, samples_of

Rows = TypeVar("Rows", bound=QuerySet[Any])

COMPARISONS = ("gte", "lte", "gt", "lt")
OWN_FILTERS = {
    "sample": "A sample's code.",
    "search": "Part of a sample's code.",
    "excluded": "true or false: whether the sample is kept out of training.",
    "flagged": "true or false: whether its readings disagree or lie far from the rest.",
    "observed": "true or false: whether it has a scan or a spectrum.",
}
_ROUNDING = 1e-9


def find_samples(dataset: Dataset, filters: Mapping[str, str]) -> QuerySet[Sample]:
    """Besides OWN_FILTERS: `variety=Gala`, `brix__gte=12` and `brix__missing=true`.

    An attribute that shares a filter's name is written `attribute.NAME`.
    """
    samples = Sample.objects.all() if asks_for_value(filters) else samples_of(dataset)
    return samples.filter(*_conditions(dataset, filters, "")).order_by("pk")


def asks_for_value(filters: Mapping[str, str]) -> bool:
    """Such a filter finds only samples that its dataset shows, and checking that again doubles the work."""
    return any(
        clean(text) and name not in (*OWN_FILTERS, "code") and name.rpartition("__")[2] != "missing"
        for name, text in filters.items()
    )


def of_samples(rows: Rows, dataset: Dataset, filters: Mapping[str, str]) -> Rows:
    """The current labels or observations, among `rows`, of the samples that `find_samples` finds."""
    conditions = _conditions(dataset, filters, "sample__")
    return rows.filter(*conditions, sample__isnull=False) if filters else rows


def _conditions(dataset: Dataset, filters: Mapping[str, str], path: str) -> list[Q]:
    return [_condition(dataset, name, clean(text), path) for name, text in filters.items() if clean(text)]


def _condition(dataset: Dataset, name: str, text: str, path: str) -> Q:
    """`path` leads from the filtered rows to their sample."""

    def among(samples: QuerySet[Any]) -> Q:
        return Q((f"{path}pk__in", samples))

    if name in ("sample", "code", "search"):
        own = Q(code__icontains=text) if name == "search" else Q(code=text)
        return among(dataset.samples.filter(own)) if path else own
    if name == "excluded":
        return _if_true(name, text, among(dataset.samples.exclude(excluded="")))
    if name == "flagged":
        return _if_true(name, text, among(flagged_samples(dataset.attributes.all())))
    if name == "observed":
        seen = Observation.objects.current().filter(dataset=dataset, sample__isnull=False)
        return _if_true(name, text, among(seen.values("sample")))

    stem, _, lookup = name.rpartition("__")
    if lookup not in (*COMPARISONS, "missing"):
        stem, lookup = name, ""
    attribute = attribute_named(dataset, stem.removeprefix("attribute."))
    if attribute is None:
        known = ", ".join([*OWN_FILTERS, *attributes_of(dataset).values_list("name", flat=True)[:40]])
        raise InputError(
            "unknown_filter", f"There is no filter or attribute {stem[:60]!r}. Choose from {known}."
        )
    labels = Label.objects.filter(attribute=attribute)
    if lookup == "missing":
        return _if_true(name, text, ~among(samples_with(labels.lone(), labels.accompanied())))
    if attribute.kind == "number":
        return among(_with_number(attribute, lookup, text))
    if lookup:
        raise InputError(
            "invalid_filter", f"{attribute} is a class, so it cannot be compared. Use {stem}=CLASS."
        )
    votes = Label.objects.current().filter(**SAME_PLACE).values("vote").annotate(votes=Count("pk"))
    named = labels.of_class(text)
    winners = named.accompanied().alias(
        own=Subquery(votes.filter(vote=OuterRef("vote")).values("votes")),
        rival=Subquery(
            votes.exclude(vote=OuterRef("vote")).exclude(vote="").order_by("-votes").values("votes")[:1]
        ),
    )
    return among(samples_with(named.lone(), winners.filter(own__gt=Coalesce(F("rival"), 0))))


def _with_number(attribute: Attribute, lookup: str, text: str) -> QuerySet[Any]:
    value = number(text)
    if value is None:
        raise InputError("invalid_filter", f"{attribute} is a number, and {text[:40]!r} is not one.")
    low, high = ((value + sign * _ROUNDING * abs(value)) / attribute.factor for sign in (-1, 1))
    bound = {"gte": low, "lt": low, "lte": high, "gt": high}.get(lookup, (low, high))
    labels, wanted = Label.objects.filter(attribute=attribute), {f"value__{lookup or 'range'}": bound}
    judged = labels.accompanied().values("sample", "view", "timepoint").annotate(value=Avg("mean"))
    return samples_with(labels.alias(value=F("mean")).filter(**wanted).lone(), judged.filter(**wanted))


def _if_true(name: str, text: str, condition: Q) -> Q:
    if text.lower() not in ("true", "false", "1", "0"):
        raise InputError("invalid_filter", f"{name} is true or false, not {text[:40]!r}.")
    return condition if text.lower() in ("true", "1") else ~condition


@dataclass(frozen=True)
class Summary:
    observations: int
    verdicts: list[Verdict]


def summarise(samples: Sequence[Sample]) -> None:
    """Gives each of one dataset's samples its `summary`, in three queries."""
    if not samples:
        return
    observations = Observation.objects.current().filter(sample__in=samples)
    counts = dict(observations.values_list("sample").annotate(Count("pk")))
    attributes = Attribute.objects.filter(dataset=samples[0].dataset_id)
    verdicts = verdicts_by_sample(Label.objects.filter(sample__in=samples), attributes)
    for sample in samples:
        sample.summary = Summary(counts.get(sample.pk, 0), verdicts[sample.pk])  # type: ignore[attr-defined]
