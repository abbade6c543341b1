"""The scans of a dataset that wait to be read: how far along they are, and stopping them."""

from dataclasses import dataclass
from statistics import median

from django.db.models import Count, Min, QuerySet
from django.utils import timezone

from inspection.models import Dataset, Job, Status
from inspection.models.job import UNFINISHED

_LATEST = 20  # readings, which set the pace


@dataclass(frozen=True)
class Reading:
    waiting: int
    done: int  # since the oldest of those was asked for
    seconds_left: int | None

    @property
    def total(self) -> int:
        return self.done + self.waiting


def _unread(dataset: Dataset) -> QuerySet[Job]:
    return dataset.jobs.filter(status__in=UNFINISHED, kind="ingest")


def reading_of(dataset: Dataset) -> Reading | None:
    unread = _unread(dataset).aggregate(count=Count("pk"), since=Min("created_at"))
    if not unread["count"]:
        return None
    read = dataset.jobs.filter(kind="ingest", status=Status.DONE)
    latest = read.exclude(started_at=None).order_by("-pk").values_list("started_at", "finished_at")[:_LATEST]
    seconds = [(end - start).total_seconds() for start, end in latest if start and end]
    left = max(1, round(median(seconds) * unread["count"])) if seconds else None
    return Reading(unread["count"], read.filter(finished_at__gte=unread["since"]).count(), left)


def stop_reading(dataset: Dataset) -> int:
    """The scans are kept, and can be read again."""
    unread = _unread(dataset)
    stopped = unread.filter(status=Status.QUEUED).update(status=Status.CANCELLED, finished_at=timezone.now())
    return stopped + unread.filter(status=Status.RUNNING).update(cancel_requested=True)
