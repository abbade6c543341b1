"""Queuing, waiting for, cancelling and rescuing jobs."""

import threading
import time
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from inspection.broker.app import wake
from inspection.errors import Conflict
from inspection.models import Dataset, Job, Status
from inspection.models.job import UNFINISHED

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
}

MOST_ATTEMPTS = 3
_WAKE_AGAIN_AFTER = timedelta(seconds=5)
_waiting_room = threading.Semaphore(max(1, settings.BRIXEL_WEB_THREADS // 2))


def enqueue(*, kind: str, dataset: Dataset, user: User, **arguments: object) -> Job:
    """Call this inside the transaction that creates the row which the job works on."""
    queue = QUEUE_OF_KIND[kind]
    job = Job.objects.create(kind=kind, queue=queue, dataset=dataset, created_by=user, arguments=arguments)
    transaction.on_commit(partial(wake, queue))
    return job


def wait_for(job: Job, seconds: float) -> None:
    """Returns at once when half the web's threads already wait, so that the server keeps answering."""
    start = time.monotonic()
    unfinished = Job.objects.filter(pk=job.pk, status__in=UNFINISHED)
    if seconds and _waiting_room.acquire(blocking=False):
        try:
            while (waited := time.monotonic() - start) < seconds and unfinished.exists():
                time.sleep(min(0.003 + waited / 40, 0.25))
        finally:
            _waiting_room.release()
    job.refresh_from_db()


def cancel(*, job: Job) -> Job:
    this = Job.objects.filter(Q(pk=job.pk) | Q(whole=job))
    this.filter(status=Status.QUEUED).update(status=Status.CANCELLED, finished_at=timezone.now())
    this.filter(status=Status.RUNNING).update(cancel_requested=True)
    job.refresh_from_db()
    if job.status in (Status.DONE, Status.FAILED):
        raise Conflict("job_finished", f"Job {job.pk} has already finished, so it cannot be cancelled.")
    return job


def sweep() -> None:
    """Takes back jobs whose worker went quiet, and wakes the queues where jobs wait."""
    now = timezone.now()
    quiet = Job.objects.filter(
        status=Status.RUNNING, signalled_at__lt=now - timedelta(seconds=settings.BRIXEL_QUIET_SECONDS)
    )
    if quiet.exists():
        quiet.filter(cancel_requested=True).update(status=Status.CANCELLED, claim=None, finished_at=now)
        quiet.filter(attempts__gte=MOST_ATTEMPTS).update(
            status=Status.FAILED,
            claim=None,
            finished_at=now,
            error_code="worker_lost",
            error_status=500,
            error_detail=f"The worker died {MOST_ATTEMPTS} times on this job, likely for lack of memory.",
        )
        quiet.update(status=Status.QUEUED, claim=None, progress=0, message="The worker stopped; trying again")

    waiting = Job.objects.filter(status=Status.QUEUED, signalled_at__lt=now - _WAKE_AGAIN_AFTER)
    for queue in set(waiting.values_list("queue", flat=True)):
        waiting.filter(queue=queue).update(signalled_at=now)
        wake(queue)
