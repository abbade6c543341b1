from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from django.db import models
from django.db.models import Exists, F, OuterRef, Q, Value
from django.db.models.functions import Length, Upper
from django.db.models.lookups import Exact, GreaterThan, LessThanOrEqual

from datasets.tables.cells import number_text
from datasets.tables.options import NARROWING_LENGTH
from inspection.models.among_few import among_few
from inspection.models.authored import Authored
from inspection.models.sample import binned_samples
from inspection.models.table_import import unapplied_imports

SAME_PLACE = {field: OuterRef(field) for field in ("sample", "attribute", "view", "timepoint")}
# The order of writing. Given the bare id, SQLite reads a whole attribute in place of a few samples' labels.
WRITTEN = F("pk") + 0
# Their index holds a class twice, and PostgreSQL refuses an entry of over 2,704 bytes, as a long note's is.
_SHORT_CLASS = 200
_OF_SHORT_CLASS = Q(LessThanOrEqual(Length("vote"), _SHORT_CLASS), mean__isnull=True)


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
        return self.exclude(_withheld())

    def current(self) -> "LabelQuerySet":
        newer = later_in_place().filter(judge=OuterRef("judge"))
        return self.in_force().filter(Q(alone=True) | Q(~Exists(newer), count__gt=0))

    def lone(self) -> "LabelQuerySet":
        """The current labels that are the whole verdict in their place. An index alone finds them."""
        return self.filter(alone=Value(True)).in_force()  # SQLite uses no index for a bare boolean

    def accompanied(self) -> "LabelQuerySet":
        """The other current labels: those with a history, or with other judges."""
        return self.filter(alone=Value(False)).current()

    def of_class(self, name: str) -> "LabelQuerySet":
        """In upper or lower case. Unlike `iexact`, this goes straight to them in an index."""
        named = self.filter(Exact(Upper("vote"), Upper(Value(name))))
        return named.filter(_OF_SHORT_CLASS) if len(name) <= _SHORT_CLASS else named

    def count_current(self) -> int:
        """Several times quicker than `current().count()`, by taking the few others from an index's length."""
        withheld = Label.objects.filter(_withheld()).values("pk")
        alone = self.filter(alone=Value(True))
        hidden = Label.objects.filter(Exists(alone.filter(pk=OuterRef("pk"))), pk__in=withheld)
        return alone.count() - hidden.count() + self.accompanied().count()

    def note_company(self) -> None:
        """Whatever adds, moves or empties labels calls this on all those of their samples."""
        beside = Label.objects.filter(**SAME_PLACE).exclude(pk=OuterRef("pk"))
        self.filter(Exists(beside) | Q(count=0), alone=True).update(alone=False)

    def add(self, labels: Iterable["Label"]) -> list["Label"]:
        written = Label.objects.bulk_create(labels)
        self.filter(sample__in={label.sample_id for label in written}).note_company()
        return written


def later_in_place() -> LabelQuerySet:
    """For a subquery: the labels in force that were written after the outer one, in its place."""
    return Label.objects.in_force().filter(GreaterThan(WRITTEN, OuterRef("pk")), **SAME_PLACE)


def _withheld() -> Q:
    return among_few("source", unapplied_imports()) | among_few("sample", binned_samples())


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
    source = models.ForeignKey(
        "TableImport", models.CASCADE, null=True, related_name="labels", db_index=False
    )

    # What `summarised` makes of the readings, for filters.
    count = models.PositiveIntegerField()
    mean = models.FloatField(null=True)
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    vote = models.TextField(blank=True)
    unanimous = models.BooleanField(default=True)

    # No other row was ever in its place, and it has readings. Only `note_company` changes this, and never
    # back, so applying, undoing, deleting and restoring cannot make it wrong.
    alone = models.BooleanField(default=True)

    objects = LabelQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                fields=["sample", "attribute", "view", "timepoint", "alone", "source"],
                name="labels_of_sample",
            ),
            models.Index(fields=["source", "attribute"], name="labels_of_import"),
            models.Index(
                fields=["attribute", "alone", "vote", "sample", "source", "unanimous", "mean", "low", "high"],
                name="values_of_attribute",
            ),
            models.Index(
                *("attribute", "alone", Upper("vote"), "sample", "source", "vote", "mean"),
                condition=_OF_SHORT_CLASS,
                name="samples_of_class",
            ),
        ]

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
