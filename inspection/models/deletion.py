from typing import Any, TypeVar

from django.db import models

from inspection.models.authored import Authored

Row = TypeVar("Row", bound=models.Model)

OUTSIDE_BIN = models.Q(deletion__isnull=True)
IN_BIN = models.Q(deletion__isnull=False)


class Deletion(Authored):
    """One entry of the bin. The rows that point to it are hidden until it goes."""

    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="deletions")
    kind = models.CharField(
        max_length=8, choices=[(one, one) for one in ("dataset", "scan", "sample", "model")]
    )
    name = models.TextField()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


class OutsideBin(models.Manager[Row]):
    """As a default manager it also serves `dataset.scans` and the like, so others need not know the bin."""

    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().filter(OUTSIDE_BIN)


def deletion_field() -> Any:
    """With a full index, SQLite would look for the rows outside the bin through it. See `bin_index`."""
    return models.ForeignKey(
        Deletion, models.SET_NULL, null=True, blank=True, db_index=False, related_name="+"
    )


def bin_index(table: str) -> models.Index:
    return models.Index(fields=["deletion"], condition=IN_BIN, name=f"{table}_in_bin")
