"""How much a dataset holds, and how its labels are spread. These count every fruit."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
from django.db.models import Count, Q

from inspection.models import Attribute, Dataset, Label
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
    fruit = dataset.observations.current().aggregate(
        rows=Count("pk", filter=Q(scan=None)), unnamed=Count("pk", filter=Q(sample=None))
    )
    samples = samples_of(dataset).aggregate(all=Count("pk"), out=Count("pk", filter=~Q(excluded="")))
    scans = dict(dataset.scans.order_by("modality").values_list("modality").annotate(Count("pk")))
    return Counts(scans, samples["all"], samples["out"], **fruit, lookalikes=len(lookalikes(dataset)))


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
    places: dict[tuple[Any, ...], list[Any]] = defaultdict(list)
    labels = Label.objects.filter(attribute=attribute).current()
    for row in labels.values_list("sample", "view", "timepoint", "vote" if is_class else "mean"):
        places[row[:3]].append(row[3])
    labelled = len({place[0] for place in places})
    if not is_class:
        values = [fmean(means) * attribute.factor for means in places.values()]
        return Balance(labelled, _histogram([place[0] for place in places], values))
    won = {
        (place[0], votes[0] if len(votes) == 1 else majority(filter(None, votes)))
        for place, votes in places.items()
    }
    classes = Counter(sorted(name for _, name in won if name))  # equal counts go by name
    bars = [Bar(name, count, {"": name}) for name, count in classes.most_common(_MOST_BARS)]
    return Balance(labelled, bars, len(classes) - len(bars))


def _histogram(samples: list[int], values: list[float]) -> list[Bar]:
    if not values:
        return []
    width = round_step((max(values) - min(values)) / (_MOST_BARS - 2) or abs(values[0]) or 1)
    bins = np.floor(np.round(np.array(values) / width, 9)).astype(np.int64).tolist()
    sizes = Counter(at for _, at in set(zip(samples, bins, strict=True)))
    edges = {at: f"{at * width:.10g}" for at in range(min(sizes), max(sizes) + 2)}
    return [
        Bar(f"{edges[at]} to {edges[at + 1]}", sizes[at], {"__gte": edges[at], "__lt": edges[at + 1]})
        for at in list(edges)[:-1]
    ]


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10 and so on that is no smaller."""
    power = 10 ** float(np.floor(np.log10(least)))
    return min(size * power for size in (1, 2, 5, 10) if size * power >= least)
