"""Claims a queue's jobs one by one, runs them, and records how each ended."""

import errno
import logging
import uuid
from collections.abc import Callable
from importlib import import_module

from django.db import InterfaceError, OperationalError, close_old_connections
from django.db.models import F
from django.utils import timezone

from datasets.problems import InputError
from inspection.errors import status_of
from inspection.models import Job, Status
from inspection.models.job import UNFINISHED
from inspection.services.jobs import MOST_ATTEMPTS
from workers.running_job import Cancelled, ClaimLost, Interrupted, RunningJob

logger = logging.getLogger(__name__)


def work_of(kind: str) -> Callable[[RunningJob], None]:
    return import_module(f"workers.kinds.{kind}").run


def drain(queue: str, stopping: Callable[[], bool] = lambda: False) -> None:
    close_old_connections()
    while not stopping() and (row := claim_next(queue)):
        run(RunningJob(row, stopping))
        close_old_connections()


def claim_next(queue: str) -> Job | None:
    waiting = Job.objects.filter(status=Status.QUEUED, queue=queue).order_by("pk")
    waiting = waiting.exclude(parts__status__in=UNFINISHED)
    while (pk := waiting.values_list("pk", flat=True).first()) is not None:
        claim, now = uuid.uuid4(), timezone.now()
        if waiting.filter(pk=pk).update(
            status=Status.RUNNING, claim=claim, attempts=F("attempts") + 1, started_at=now, signalled_at=now
        ):
            return Job.objects.select_related("created_by").filter(pk=pk, claim=claim).first()
    return None


def run(job: RunningJob) -> None:
    try:
        with job.beating():
            work_of(job.row.kind)(job)
    except ClaimLost:
        logger.warning("%s was given to another worker, so this result was dropped", job.row)
    except Cancelled:
        job.release(Status.CANCELLED)
    except Interrupted:
        job.release(Status.QUEUED, progress=0, attempts=F("attempts") - 1)
    except InputError as error:
        _fail(job, status_of(error), error.code, error.detail)
    except Exception as error:
        logger.exception("%s failed", job.row)
        close_old_connections()
        if isinstance(error, OperationalError | InterfaceError) and job.row.attempts < MOST_ATTEMPTS:
            job.release(Status.QUEUED, progress=0)
        elif isinstance(error, MemoryError):
            _fail(
                job,
                500,
                "out_of_memory",
                "The worker ran out of memory. Use a smaller input or a larger machine.",
            )
        elif isinstance(error, OSError) and error.errno == errno.ENOSPC:
            _fail(job, 507, "disk_full", "The server's disk is full. Free some space and try again.")
        else:
            _fail(job, 500, "server_error", f"Brixel failed on {job.row}. The worker's log has the cause.")


def _fail(job: RunningJob, status: int, code: str, detail: str) -> None:
    job.release(Status.FAILED, error_status=status, error_code=code, error_detail=detail)
