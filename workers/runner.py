"""Claims a queue's jobs one by one, runs them, and records how each ended."""

import logging
import time
import uuid
from collections.abc import Callable
from contextvars import copy_context
from importlib import import_module

from django.db import close_old_connections
from django.db.models import QuerySet
from django.utils import timezone

from datasets.problems import InputError
from inspection import logs
from inspection.errors import DiskFull, status_of
from inspection.models import Job, Status
from inspection.models.job import UNFINISHED
from inspection.outages import is_database_away, is_disk_full, is_out_of_memory
from inspection.plain_writes import update
from inspection.prepared import Prepared
from inspection.running.presence import worker_name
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


@Prepared
def _ready(queue: str) -> QuerySet[Job]:
    waiting = Job.objects.filter(status=Status.QUEUED, queue=queue).exclude(parts__status__in=UNFINISHED)
    return waiting.order_by("pk")[:1]


def claim_next(queue: str) -> Job | None:
    while row := _ready.first(queue):
        now = timezone.now()
        claimed = {
            "status": Status.RUNNING,
            "claim": uuid.uuid4(),
            "attempts": row.attempts + 1,
            "started_at": now,
            "signalled_at": now,
            "worker": worker_name(),
        }
        if update(row, {"status": Status.QUEUED, "attempts": row.attempts}, **claimed):
            vars(row).update(claimed)
            return row
    return None


def run(job: RunningJob) -> None:
    copy_context().run(_run_with_ids_in_logs, job)


def _run_with_ids_in_logs(job: RunningJob) -> None:
    logs.job_id.set(job.row.pk)
    logs.request_id.set(job.row.request_id)
    logger.info("Attempt %s at %s begins", job.row.attempts, job.row)
    start = time.monotonic()
    with job.beating():
        try:
            work_of(job.row.kind)(job)
        except ClaimLost:
            logger.warning("%s was given to another worker, so this result was dropped", job.row)
        except Cancelled:
            job.release(Status.CANCELLED)
        except Interrupted:
            job.release(Status.QUEUED, progress=0, attempts=job.row.attempts - 1)
        except InputError as error:
            _fail(job, status_of(error), error.code, error.detail)
        except Exception as error:
            logger.exception("%s failed", job.row)
            _record_fault(job, error)
    logger.info("%s ended after %.3f s", job.row, time.monotonic() - start)


def _record_fault(job: RunningJob, error: Exception) -> None:
    if is_disk_full(error):
        _fail(job, DiskFull.status, (full := DiskFull()).code, full.detail)
    elif is_out_of_memory(error):
        detail = "The worker ran out of memory. Use a smaller input or a larger machine."
        _fail(job, 500, "out_of_memory", detail)
    elif not is_database_away(error):
        _fail(job, 500, "server_error", f"Brixel failed on {job.row}. The worker's log has the cause.")
    elif job.row.attempts < MOST_ATTEMPTS:
        job.release(Status.QUEUED, progress=0)
    else:
        _fail(job, 503, "database_down", f"The database broke off {job.row} each time. Ask for it again.")


def _fail(job: RunningJob, status: int, code: str, detail: str) -> None:
    job.release(Status.FAILED, error_status=status, error_code=code, error_detail=detail)
