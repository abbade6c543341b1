"""Remembers each Idempotency-Key, so that a repeated POST is answered and not done again."""

import time
from contextvars import ContextVar
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from datasets.problems import InputError
from inspection.errors import Conflict
from inspection.models import IdempotentRequest, Job

KEPT_FOR = timedelta(days=7)
# By then the first request may have died with its server. If it has not, `claim` stops it.
_ABANDONED_AFTER = timedelta(seconds=30)
_PATIENCE_SECONDS = 10  # for the answer of a first request that still runs


answering: ContextVar[IdempotentRequest | None] = ContextVar("answering", default=None)


def begin(*, key: str, fingerprint: str, user: User) -> IdempotentRequest:
    """The result has an outcome or a job if the request was answered before."""
    if len(key) > 255 or not key.isprintable():
        raise InputError("bad_idempotency_key", "An Idempotency-Key has at most 255 printable characters.")
    mine = IdempotentRequest.objects.filter(created_by=user, key=key)
    mine.filter(outcome__isnull=True, job=None, created_at__lt=timezone.now() - _ABANDONED_AFTER).delete()
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        request, is_new = mine.get_or_create(created_by=user, key=key, defaults={"fingerprint": fingerprint})
        if request.fingerprint != fingerprint:
            detail = "This Idempotency-Key came with another request. Use a new one."
            raise Conflict("idempotency_key_reused", detail)
        if is_new or request.outcome is not None or request.job_id:
            return request
        time.sleep(0.05)
    raise _in_progress()


def claim(job: Job) -> None:
    """Ties the key to the job in the job's own transaction, so that no crash can come between the two."""
    if (request := answering.get()) and request.job_id is None:
        if not IdempotentRequest.objects.filter(pk=request.pk).update(job=job):
            raise _in_progress()
        request.job = job


def _in_progress() -> Conflict:
    detail = "The request with this Idempotency-Key still runs. Try again shortly."
    return Conflict("request_in_progress", detail)


def forget_old() -> None:
    IdempotentRequest.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
