"""Finds samples by any attribute, with the value that readings and judges come to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Avg, Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from datasets.problems import InputError
from datasets.tables.cells import clean, number
from inspection.models import Attribute, Dataset, Label, Observation, Sample
from inspection.models.label import SAME_PLACE
from inspection.services.attributes import attribute_named
from inspection.services.verdicts import Verdict, beside, flagged, verdicts_by_sample
from inspection.services.visibility import attributes_of, samples_of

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
    samples = samples_of(dataset)
    for name, text in filters.items():
        if text := clean(text):
            samples = samples.filter(_condition(dataset, name, text))
    return samples.order_by("pk")


def _condition(dataset: Dataset, name: str, text: str) -> Q:
    if name in ("sample", "code", "search"):
        return Q(code__icontains=text) if name == "search" else Q(code=text)
    if name == "excluded":
        return _if_true(name, text, ~Q(excluded=""))
    if name == "flagged":
        labels = flagged(Label.objects.filter(attribute__dataset=dataset)).current()
        return _if_true(name, text, Q(pk__in=labels.values("sample")))
    if name == "observed":
        named = Observation.objects.current().filter(dataset=dataset, sample__isnull=False)
        return _if_true(name, text, Q(pk__in=named.values("sample")))

    stem, _, lookup = name.rpartition("__")
    if lookup not in (*COMPARISONS, "missing"):
        stem, lookup = name, ""
    attribute = attribute_named(dataset, stem.removeprefix("attribute."))
    if attribute is None:
        known = ", ".join([*OWN_FILTERS, *attributes_of(dataset).values_list("name", flat=True)[:40]])
        raise InputError(
            "unknown_filter", f"There is no filter or attribute {stem[:60]!r}. Choose from {known}."
        )
    labels = Label.objects.filter(attribute=attribute).current()
    if lookup == "missing":
        return _if_true(name, text, ~Q(pk__in=labels.values("sample")))
    if attribute.kind == "number":
        return _number_condition(attribute, lookup, text)
    if lookup:
        raise InputError(
            "invalid_filter", f"{attribute} is a class, so it cannot be compared. Use {stem}=CLASS."
        )
    votes = Label.objects.current().filter(**SAME_PLACE).values("vote").annotate(votes=Count("pk"))
    winners = labels.filter(vote__iexact=text).alias(
        own=Subquery(votes.filter(vote=OuterRef("vote")).values("votes")),
        rival=Subquery(
            votes.exclude(vote=OuterRef("vote")).exclude(vote="").order_by("-votes").values("votes")[:1]
        ),
    )
    alone = ~Exists(beside())  # as most are, which an index shows, so their votes need no counting
    return Q(pk__in=winners.filter(alone | Q(own__gt=Coalesce(F("rival"), 0))).values("sample"))


def _number_condition(attribute: Attribute, lookup: str, text: str) -> Q:
    value = number(text)
    if value is None:
        raise InputError("invalid_filter", f"{attribute} is a number, and {text[:40]!r} is not one.")
    low, high = ((value + sign * _ROUNDING * abs(value)) / attribute.factor for sign in (-1, 1))
    bound = {"gte": low, "lt": low, "lte": high, "gt": high}.get(lookup, (low, high))
    means = Label.objects.filter(attribute=attribute).current().values("sample", "view", "timepoint")
    matching = means.annotate(value=Avg("mean")).filter(**{f"value__{lookup or 'range'}": bound})
    return Q(pk__in=matching.values("sample"))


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
