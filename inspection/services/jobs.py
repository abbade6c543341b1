"""Queuing, waiting for, cancelling and rescuing jobs."""

import logging
import threading
import time
from contextlib import ExitStack
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from inspection import logs
from inspection.broker.app import wake
from inspection.errors import Conflict
from inspection.models import Dataset, Job, Status
from inspection.models.job import UNFINISHED
from inspection.plain_writes import insert
from inspection.prepared import Prepared, refresh
from inspection.services import idempotency

# The work of a kind is `run(job: RunningJob)` in workers/kinds/<kind>.py.
QUEUE_OF_KIND = {
    "ingest": "ingest",
    "train": "train",
    "predict": "predict",
    "import_table": "ingest",
    "tidy_imports": "ingest",
    "evaluate": "train",
    "correct": "train",
    "compare": "train",
    "predict_dataset": "train",
    "amend": "ingest",
    "upload_model": "train",
}

MOST_ATTEMPTS = 3
_WAKE_AGAIN_AFTER = timedelta(seconds=5)
_waiting_room = threading.Semaphore(max(1, settings.BRIXEL_WEB_THREADS // 2))
_waiting_for_others = threading.Semaphore(max(1, settings.BRIXEL_WEB_THREADS // 3))  # than predictions

logger = logging.getLogger(__name__)


def enqueue(*, kind: str, dataset: Dataset, user: User, **arguments: object) -> Job:
    """Call this inside the transaction that creates the row which the job works on."""
    queue = QUEUE_OF_KIND[kind]
    job = Job(
        kind=kind,
        queue=queue,
        dataset=dataset,
        created_by=user,
        arguments=arguments,
        request_id=logs.request_id.get(),
    )
    idempotency.claim(insert(job))
    transaction.on_commit(partial(wake, queue))
    return job


def wait_for(job: Job, seconds: float) -> None:
    """Returns at once when half the web's threads already wait, so that the server keeps answering.

    Some of those are for predictions alone, which a bulk upload would otherwise crowd out.
    """
    start = time.monotonic()
    with ExitStack() as seats:
        for room in [_waiting_room] if job.queue == "predict" else [_waiting_for_others, _waiting_room]:
            if not room.acquire(blocking=False):
                break
            seats.callback(room.release)
        else:
            while (waited := time.monotonic() - start) < seconds and _unfinished(job.pk):
                time.sleep(min(0.001 + waited / 100, 0.25))
    refresh(job)


@Prepared
def _unfinished(pk: int) -> "QuerySet[Job, int]":
    return Job.objects.filter(pk=pk, status__in=UNFINISHED).values_list("pk", flat=True)


def cancel(*, job: Job) -> Job:
    this = Job.objects.filter(Q(pk=job.pk) | Q(whole=job))
    this.filter(status=Status.QUEUED).update(status=Status.CANCELLED, finished_at=timezone.now())
    this.filter(status=Status.RUNNING).update(cancel_requested=True)
    job.refresh_from_db()
    if job.status in (Status.DONE, Status.FAILED):
        raise Conflict("job_finished", f"Job {job.pk} has already finished, so it cannot be cancelled.")
    return job


def take_back_from(worker: str, *, stopped_on_purpose: bool) -> None:
    """For a worker that is known to have ended. Stopping one costs its job no attempt."""
    held = Job.objects.filter(status=Status.RUNNING, worker=worker)
    if stopped_on_purpose:
        held.update(attempts=F("attempts") - 1)
    _take_back(held)


def _take_back(forsaken: QuerySet[Job]) -> None:
    now = timezone.now()
    for pk, queue in forsaken.values_list("pk", "queue"):
        logger.warning("The worker of job %s has stopped", pk)
        this = forsaken.filter(pk=pk)
        this.filter(cancel_requested=True).update(status=Status.CANCELLED, claim=None, finished_at=now)
        this.filter(attempts__gte=MOST_ATTEMPTS).update(
            status=Status.FAILED,
            claim=None,
            finished_at=now,
            error_code="worker_lost",
            error_status=500,
            error_detail=f"The worker died {MOST_ATTEMPTS} times on this job, likely for lack of memory.",
        )
        this.update(status=Status.QUEUED, claim=None, progress=0, message="The worker stopped; trying again")
        wake(queue)


def sweep() -> None:
    """Takes back jobs whose worker went quiet, and wakes the queues where jobs wait."""
    now = timezone.now()
    long_ago = now - timedelta(seconds=settings.BRIXEL_QUIET_SECONDS)
    _take_back(Job.objects.filter(status=Status.RUNNING, signalled_at__lt=long_ago))

    waiting = Job.objects.filter(status=Status.QUEUED, signalled_at__lt=now - _WAKE_AGAIN_AFTER)
    for queue in set(waiting.values_list("queue", flat=True)):
        waiting.filter(queue=queue).update(signalled_at=now)
        wake(queue)
