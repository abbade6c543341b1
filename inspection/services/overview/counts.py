"""How much a dataset holds, and how its labels are spread. These count every fruit."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, pairwise
from statistics import fmean
from typing import Any

import numpy as np
from django.db.models import Count, Q, Value
from numpy.typing import NDArray

from inspection.models import Attribute, Dataset, Label, Observation
from inspection.models.label import LabelQuerySet, majority
from inspection.services.lookalikes import lookalikes
from inspection.services.visibility import samples_of

_MOST_BARS = 10


@dataclass(frozen=True)
class Counts:
    scans: dict[str, int]  # by modality
    samples: int
    excluded: int
    rows: int  # of spectra tables
    unnamed: int
    lookalikes: int


def counts_of(dataset: Dataset) -> Counts:
    fruit, samples = dataset.observations.current(), samples_of(dataset)
    unnamed = Observation.objects.current().filter(sample=None)  # few, and an index finds them
    return Counts(
        scans=dict(dataset.scans.order_by("modality").values_list("modality").annotate(Count("pk"))),
        samples=samples.count(),
        excluded=samples.exclude(excluded="").count(),
        rows=fruit.filter(scan=None).count(),
        unnamed=unnamed.aggregate(own=Count("pk", filter=Q(dataset=dataset)))["own"],
        lookalikes=len(lookalikes(dataset)),
    )


@dataclass(frozen=True)
class Bar:
    name: str
    samples: int
    lookups: dict[str, str]  # the endings of the attribute's filters that find these samples


@dataclass(frozen=True)
class Balance:
    labelled: int
    bars: list[Bar]
    more_classes: int = 0

    @property
    def tallest(self) -> int:
        return max(bar.samples for bar in self.bars)


def balance_of(attribute: Attribute) -> Balance:
    """A sample whose views or timepoints differ counts under each of its values."""
    labels = Label.objects.filter(attribute=attribute)
    if attribute.kind == "class":
        return _by_class(labels)
    judged = ((sample, fmean(means)) for sample, means in _by_place(labels.accompanied(), "mean"))
    return _histogram(chain(labels.lone().values_list("sample", "mean").iterator(), judged), attribute.factor)


def _by_place(labels: LabelQuerySet, field: str) -> list[tuple[int, list[Any]]]:
    places: dict[tuple[Any, ...], list[Any]] = defaultdict(list)
    for row in labels.values_list("sample", "view", "timepoint", field):
        places[row[:3]].append(row[3])
    return [(place[0], values) for place, values in places.items()]


def _by_class(labels: LabelQuerySet) -> Balance:
    """The database counts the samples that need no vote among judges."""
    judged = Q(sample__in=labels.filter(alone=Value(False)).values("sample"))
    won = {
        (sample, majority(filter(None, votes))) for sample, votes in _by_place(labels.accompanied(), "vote")
    }
    won.update(labels.lone().filter(judged).values_list("sample", "vote"))
    plain = labels.lone().exclude(judged)
    classes = Counter(name for _, name in won)
    classes.update(dict(plain.values_list("vote").annotate(Count("sample", distinct=True))))
    ranked = sorted(
        ((name, count) for name, count in classes.items() if name), key=lambda one: (-one[1], one[0])
    )
    bars = [Bar(name, count, {"": name}) for name, count in ranked[:_MOST_BARS]]
    labelled = len(dict(won)) + plain.aggregate(samples=Count("sample", distinct=True))["samples"]
    return Balance(labelled, bars, len(ranked) - len(bars))


def _histogram(means: Iterable[tuple[int, Any]], factor: float) -> Balance:
    found = np.fromiter(means, [("sample", np.int64), ("mean", np.float64)])
    if not len(found):
        return Balance(0, [])
    samples, values = found["sample"], found["mean"] * factor
    width = round_step(float(np.ptp(values)) / (_MOST_BARS - 2) or abs(float(values[0])) or 1)
    bins = np.floor(np.round(values / width, 9)).astype(np.int64)
    edges = {at: f"{at * width:.10g}" for at in range(bins.min(), bins.max() + 2)}
    bars = [
        Bar(f"{low} to {high}", _distinct(samples[bins == at]), {"__gte": low, "__lt": high})
        for (at, low), (_, high) in pairwise(edges.items())
    ]
    return Balance(_distinct(samples), bars)


def _distinct(ids: NDArray[np.int64]) -> int:
    return int(np.count_nonzero(np.diff(np.sort(ids), prepend=-1)))


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10 and so on that is no smaller."""
    power = 10 ** float(np.floor(np.log10(least)))
    return min(size * power for size in (1, 2, 5, 10) if size * power >= least)
