"""How much a dataset holds, and how its labels are spread. These count every fruit."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, pairwise
from statistics import fmean
from typing import Any

import numpy as np
from django.db.models import Count
from numpy.typing import NDArray

from inspection.models import Attribute, Dataset, Label, Observation
from inspection.models.label import majority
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
    return Counts(
        scans=dict(dataset.scans.order_by("modality").values_list("modality").annotate(Count("pk"))),
        samples=samples.count(),
        excluded=samples.exclude(excluded="").count(),
        rows=fruit.filter(scan=None).count(),
        unnamed=fruit.filter(pk__in=Observation.objects.filter(sample=None)).count(),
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
    is_class = attribute.kind == "class"
    field, labels = "vote" if is_class else "mean", Label.objects.filter(attribute=attribute)
    places: dict[tuple[Any, ...], list[Any]] = defaultdict(list)
    for row in labels.accompanied().values_list("sample", "view", "timepoint", field):
        places[row[:3]].append(row[3])
    judged = (
        (place[0], majority(filter(None, own)) if is_class else fmean(own)) for place, own in places.items()
    )
    values = chain(labels.lone().values_list("sample", field).iterator(), judged)
    return _by_class(set(values)) if is_class else _histogram(values, attribute.factor)


def _by_class(votes: set[tuple[int, Any]]) -> Balance:
    classes = Counter(name for _, name in votes if name)
    ranked = sorted(classes.items(), key=lambda one: (-one[1], one[0]))[:_MOST_BARS]
    bars = [Bar(name, count, {"": name}) for name, count in ranked]
    return Balance(len(dict(votes)), bars, len(classes) - len(bars))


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
