"""Turns away, before its body is read, what the server has no thread, queue or disk for."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from django.conf import settings
from django.db.models import Count, QuerySet
from django.http import HttpRequest

from inspection.errors import Overloaded
from inspection.models import Job, Status
from inspection.prepared import Prepared
from inspection.services import disk

CHUNKED = "brixel.chunked"  # in the request's META, when its length is only the limit

_PREDICTION_VIEWS = ("api:predictions", "predict")
_LOOK_AT_DISK_EVERY = 4 * 2**20
_receiving = threading.Semaphore(max(1, settings.BRIXEL_WEB_THREADS // 3))


class Body:
    """Watches the disk while it is read, since other uploads fill it too."""

    def __init__(self, stream: IO[bytes], require_room: Callable[[int], None]) -> None:
        self._stream, self._require_room, self._unwatched = stream, require_room, 0

    def read(self, size: int) -> bytes:
        piece = self._stream.read(size)
        self._unwatched += len(piece)
        if self._unwatched >= _LOOK_AT_DISK_EVERY:
            self._unwatched = 0
            self._require_room(len(piece))
        return piece


@contextmanager
def admitted(request: HttpRequest, stream: IO[bytes]) -> Iterator[Body]:
    """Uploads get a third of the threads, so that predictions and pages always find one."""
    predicts = request.resolver_match is not None and request.resolver_match.view_name in _PREDICTION_VIEWS

    def require_room(size: int) -> None:
        disk.require_room(size, passing=predicts)

    length = str(request.META.get("CONTENT_LENGTH"))
    require_room(int(length) if length.isdecimal() and CHUNKED not in request.META else 1)
    with _place_in_queue() if predicts else _thread_for_upload():
        yield Body(stream, require_room)


@Prepared
def _waiting_predictions() -> "QuerySet[Job, int]":
    waiting = Job.objects.filter(status=Status.QUEUED, queue="predict")
    return waiting.values("queue").annotate(count=Count("pk")).values_list("count", flat=True)


@contextmanager
def _place_in_queue() -> Iterator[None]:
    waiting = _waiting_predictions.first() or 0
    if waiting >= settings.BRIXEL_MOST_QUEUED_PREDICTIONS:
        raise Overloaded(f"{waiting:,} predictions are already waiting.")
    yield


@contextmanager
def _thread_for_upload() -> Iterator[None]:
    if not _receiving.acquire(blocking=False):
        raise Overloaded("The server is receiving as many uploads as it can.")
    try:
        yield
    finally:
        _receiving.release()
