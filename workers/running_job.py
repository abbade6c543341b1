"""A claimed job, as its work sees it: progress out, cancelling in, and one guarded way to finish."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context

from django.db import Error as DatabaseError
from django.db import close_old_connections, connection, transaction
from django.utils import timezone

from inspection.models import Job, Status
from inspection.plain_writes import update

_BEAT_SECONDS = 0.5
_PATIENCE_SECONDS = 600  # for a database that restarts
_MOST_LOG_LINES = 200

logger = logging.getLogger(__name__)
_hearts = ThreadPoolExecutor(thread_name_prefix="heartbeat")  # starting a thread would delay each prediction


class Cancelled(Exception):
    """A user cancelled the job."""


class Interrupted(Exception):
    """The worker is shutting down, and another start will take the job up."""


class ClaimLost(Exception):
    """The sweep gave the job to another worker."""


class RunningJob:
    def __init__(self, row: Job, stopping: Callable[[], bool] = lambda: False) -> None:
        self.row = row
        self._claimed = {"claim": row.claim}
        self._stopping = stopping
        self._share, self._message = 0.0, ""
        self._log: list[str] = []
        self._stop_reason: type[Exception] | None = None

    def progress(self, share: float, message: str) -> None:
        """Cheap enough to call in any loop: the heartbeat carries it to the database."""
        if self._stop_reason:
            raise self._stop_reason
        if self._stopping():
            raise Interrupted
        self._share, self._message = min(max(float(share), self._share), 1), message

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The transaction that writes the result. It commits only while this worker holds the claim."""
        _reconnect()
        with transaction.atomic():
            if stop_reason := self._signal():  # which locks the row
                raise stop_reason
            yield
            self.release(Status.DONE, progress=1)

    def release(self, status: Status, **fields: object) -> None:
        _reconnect()
        finished_at = None if status == Status.QUEUED else timezone.now()
        fields |= {"claim": None, "message": "", "log": self._log, "finished_at": finished_at}
        update(self.row, self._claimed, status=status, **fields)

    @contextmanager
    def beating(self) -> Iterator[None]:
        done = threading.Event()
        _hearts.submit(copy_context().run, self._beat_until, done)
        try:
            yield
        finally:
            done.set()

    def _beat_until(self, done: threading.Event) -> None:
        while not done.wait(_BEAT_SECONDS):
            try:
                self._beat()
            except Exception as error:
                logger.warning("%s missed a heartbeat: %s", self.row, error)
                connection.close()
        connection.close()

    def _beat(self) -> None:
        if self._message and not (self._log and self._log[-1].endswith(self._message)):
            self._log = [*self._log, f"{timezone.now():%H:%M:%S} {self._message}"][-_MOST_LOG_LINES:]
        if stop_reason := self._signal(progress=self._share, message=self._message, log=self._log):
            self._stop_reason = stop_reason

    def _signal(self, **fields: object) -> type[Exception] | None:
        """Writes that the work goes on, and gives the reason if it should not."""
        fields["signalled_at"] = timezone.now()
        if update(self.row, {**self._claimed, "cancel_requested": False}, **fields):
            return None
        return Cancelled if update(self.row, self._claimed, **fields) else ClaimLost


def _reconnect() -> None:
    """A connection that broke during hours of training must not cost the result."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not connection.in_atomic_block and time.monotonic() < deadline:
        try:
            close_old_connections()
            connection.cursor().close()
            return
        except DatabaseError:
            time.sleep(_BEAT_SECONDS)
