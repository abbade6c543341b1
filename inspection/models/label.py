from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from django.db import models
from django.db.models import Exists, OuterRef, Q

from datasets.tables.cells import number_text
from datasets.tables.options import NARROWING_LENGTH
from inspection.models.authored import Authored
from inspection.models.sample import binned_samples

SAME_PLACE = {field: OuterRef(field) for field in ("sample", "attribute", "view", "timepoint")}


def majority(votes: Iterable[str]) -> str | None:
    """The commonest class. A tie has none."""
    ranked = Counter(votes).most_common(2)
    return ranked[0][0] if len(ranked) == 1 or (ranked and ranked[0][1] > ranked[1][1]) else None


def as_typed(readings: Iterable[object]) -> str:
    return "; ".join(number_text(value) if isinstance(value, float) else str(value) for value in readings)


def summarised(readings: Sequence[Any]) -> dict[str, Any]:
    """The fields of a label that follow from its readings."""
    are_numbers = bool(readings) and not any(isinstance(value, str) for value in readings)
    return {
        "readings": readings,
        "count": len(readings),
        "unanimous": len(set(readings)) < 2,
        "mean": fmean(readings) if are_numbers else None,
        "low": min(readings) if are_numbers else None,
        "high": max(readings) if are_numbers else None,
        "vote": "" if are_numbers else majority(readings) or "",
    }


class LabelQuerySet(models.QuerySet["Label"]):
    def in_force(self) -> "LabelQuerySet":
        """Typed in, or from an import that finished and was not undone, of a sample outside the bin."""
        applied = self.filter(Q(source__isnull=True) | Q(source__applied=True))
        return applied.exclude(sample__in=binned_samples())

    def current(self) -> "LabelQuerySet":
        newer = Label.objects.in_force().filter(**SAME_PLACE, judge=OuterRef("judge"), pk__gt=OuterRef("pk"))
        return self.in_force().filter(~Exists(newer), count__gt=0)


class Label(Authored):
    """One set of readings of an attribute for a sample, view, timepoint and judge.

    Rows are only added. The newest in force replaces the others, which are its history, so an import appears
    and is undone by one update of its own row.
    """

    sample = models.ForeignKey("Sample", models.CASCADE, related_name="labels", db_index=False)
    attribute = models.ForeignKey("Attribute", models.CASCADE, related_name="labels")
    view = models.CharField(max_length=NARROWING_LENGTH, blank=True)
    timepoint = models.CharField(max_length=NARROWING_LENGTH, blank=True)
    judge = models.CharField(max_length=NARROWING_LENGTH, blank=True)
    readings = models.JSONField()  # as typed; none clears the label
    source = models.ForeignKey("TableImport", models.CASCADE, null=True, related_name="labels")

    # What `summarised` makes of the readings, for filters.
    count = models.PositiveIntegerField()
    mean = models.FloatField(null=True)
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    vote = models.TextField(blank=True)
    unanimous = models.BooleanField(default=True)

    objects = LabelQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["sample", "attribute"], name="labels_of_sample")]

    def __str__(self) -> str:
        return as_typed(self.readings)


class Edit(Authored):
    """A change to something other than readings, such as an exclusion or a factor."""

    sample = models.ForeignKey("Sample", models.CASCADE, null=True, related_name="edits")
    attribute = models.ForeignKey("Attribute", models.CASCADE, null=True, related_name="edits")
    what = models.CharField(max_length=64)
    old = models.TextField(blank=True)
    new = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.what}: {self.old} → {self.new}"
