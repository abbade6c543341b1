"""From readings and judges to one value, and whether to doubt it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

import numpy as np
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from inspection.models import Attribute, Label
from inspection.models.label import SAME_PLACE, WRITTEN, LabelQuerySet, as_typed, majority

Value = float | str
Found = TypeVar("Found")

FLAG_WORDS = {"disagree": "readings disagree", "outlier": "far from the rest", "tie": "tie, so no label"}

_NORM_LABELS = 5000


class Recorded(NamedTuple):
    """A label without the weight of a row."""

    sample_id: int
    attribute_id: int
    view: str
    timepoint: str
    judge: str
    readings: list[Value]

    @property
    def text(self) -> str:
        return as_typed(self.readings)


def recorded(labels: LabelQuerySet) -> Iterable[Recorded]:
    return map(
        Recorded._make, labels.current().order_by(WRITTEN).values_list(*Recorded._fields).iterator(5000)
    )


@dataclass(frozen=True)
class Verdict:
    """All current labels of one attribute for one sample, view and timepoint."""

    attribute: Attribute
    labels: Sequence[Recorded]

    @classmethod
    def of(cls, label: Label) -> "Verdict":
        return cls(label.attribute, [Recorded._make(getattr(label, field) for field in Recorded._fields)])

    @property
    def view(self) -> str:
        return self.labels[0].view

    @property
    def timepoint(self) -> str:
        return self.labels[0].timepoint

    @property
    def place(self) -> str:
        return ", ".join(filter(None, (self.view, self.timepoint)))

    @property
    def readings(self) -> list[Value]:
        return [value for label in self.labels for value in label.readings]

    @property
    def _votes(self) -> list[str]:
        """One for each judge, however often they looked."""
        if len(self.labels) == 1:
            return list(map(str, self.readings))
        return list(filter(None, (majority(map(str, label.readings)) for label in self.labels)))

    @property
    def value(self) -> Value | None:
        if self.attribute.kind == "class":
            return majority(self._votes)
        mean = fmean(fmean(map(float, label.readings)) for label in self.labels)
        return float(f"{mean * self.attribute.factor:.15g}")

    def is_restated_by(self, readings: list[Value]) -> bool:
        """A lone value that equals the present mean or vote, as in an export of samples, corrects nothing."""
        value = self.value
        if len(readings) == 1 and isinstance(value, float) and isinstance(readings[0], float):
            return abs(readings[0] * self.attribute.factor - value) <= 1e-12 * abs(value)
        return readings == [value]

    @property
    def text(self) -> str:
        value = self.value
        return f"{value:.6g}" if isinstance(value, float) else value or ""

    @property
    def agreement(self) -> float | None:
        """The share of votes for the commonest class, where there are several."""
        votes = self._votes if self.attribute.kind == "class" else []
        return max(map(votes.count, set(votes))) / len(votes) if len(votes) > 1 else None

    @property
    def flags(self) -> list[str]:
        if self.attribute.kind == "class":
            return ["tie"] if self.value is None else ["disagree"] if len(set(self.readings)) > 1 else []
        return number_flags(self.attribute, list(map(float, self.readings)))

    @property
    def doubt(self) -> str:
        return "; ".join(FLAG_WORDS[flag] for flag in self.flags)


def number_flags(attribute: Attribute, readings: Sequence[float]) -> list[str]:
    low, high, flags = min(readings), max(readings), []
    if attribute.usual_spread is not None and high - low > attribute.usual_spread:
        flags.append("disagree")
    if attribute.usual_low is not None and attribute.usual_high is not None:
        flags += ["outlier"] if low < attribute.usual_low or high > attribute.usual_high else []
    return flags


def flagged_samples(attributes: Iterable[Attribute]) -> QuerySet[Label, Any]:
    """The same rule as `Verdict.flags`, for the database."""
    attributes = list(attributes)
    spread = F("attribute__usual_spread")
    odd = (
        Q(low__lt=F("attribute__usual_low"))
        | Q(high__gt=F("attribute__usual_high"))
        | Q(high__gt=F("low") + spread)
    )
    split = Q(unanimous=False, mean__isnull=True)
    apart = (
        Q(high__gt=OuterRef("low") + spread)
        | Q(low__lt=OuterRef("high") - spread)
        | ~Q(vote=OuterRef("vote"))
    )
    beside = Label.objects.filter(**SAME_PLACE).exclude(pk=OuterRef("pk")).current()
    numbers, classes, labels = (
        Label.objects.filter(attribute__in=[one for one in attributes if one.kind in kinds])
        for kinds in (["number"], ["class"], ["number", "class"])
    )
    return samples_with(
        numbers.filter(odd).lone(),
        classes.filter(split).lone(),
        labels.accompanied().filter(odd | split | Exists(beside.filter(apart))),
    )


def samples_with(first: QuerySet[Any], *others: QuerySet[Any]) -> QuerySet[Label, Any]:
    """For a subquery: the samples of any of these labels."""
    return first.values("sample").union(*(one.values("sample") for one in others), all=True)


def verdicts_by_sample(labels: LabelQuerySet, attributes: Iterable[Attribute]) -> dict[int, list[Verdict]]:
    by_id = {attribute.pk: attribute for attribute in attributes}
    places: dict[tuple[int, int, str, str], list[Recorded]] = defaultdict(list)
    for label in recorded(labels):
        if label.attribute_id in by_id:
            places[label[:4]].append(label)
    verdicts = defaultdict(list)
    for (sample, attribute, _, _), members in sorted(places.items()):
        verdicts[sample].append(Verdict(by_id[attribute], members))
    return verdicts


def applying(values: Mapping[tuple[str, str], Found], view: str, timepoint: str) -> Found | None:
    """The narrowest match, by the keys of view and timepoint. Two equally narrow ones must agree."""
    for places in ([(view, timepoint)], [(view, ""), ("", timepoint)], [("", "")]):
        found = [values[place] for place in places if place in values and (any(place) or len(places) == 1)]
        if found:
            return found[0] if found[0] == found[-1] else None
    return None


def learn_usual(attribute: Attribute, sets: Sequence[Sequence[float]]) -> None:
    """Sets the attribute's bounds for flags. Medians keep the slips themselves from widening them."""
    attribute.usual_low = attribute.usual_high = attribute.usual_spread = None
    if not sets:
        return
    values = np.array([value for readings in sets for value in readings])
    middle = float(np.median(values))
    deviation = 1.48 * float(np.median(np.abs(values - middle)))
    reach = max(6 * deviation, 0.4 * abs(middle)) if deviation else 4 * abs(middle)
    if len(values) >= 4 and reach:
        low, high = np.quantile(values, [0.1, 0.9]).tolist() if len(values) >= 30 else (middle, middle)
        attribute.usual_low = min(middle - reach, low - (high - low))
        attribute.usual_high = max(middle + reach, high + (high - low))
    spreads = [max(readings) - min(readings) for readings in sets if len(readings) > 1]
    usual = float(np.median(spreads)) if len(spreads) >= 4 else None
    attribute.usual_spread = 0.2 * abs(middle) if usual is None else max(5 * usual, 0.08 * abs(middle))


def refresh_usual(attributes: Iterable[Attribute]) -> None:
    for attribute in attributes:
        if attribute.kind == "number":
            sets: dict[tuple[object, ...], list[float]] = defaultdict(list)
            latest = Label.objects.filter(attribute=attribute).current().order_by("-pk")[:_NORM_LABELS]
            for *place, readings in latest.values_list("sample", "view", "timepoint", "readings"):
                sets[tuple(place)] += readings
            learn_usual(attribute, list(sets.values()))
            attribute.save(update_fields=["usual_low", "usual_high", "usual_spread"])
