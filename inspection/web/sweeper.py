"""The web process's housekeeping threads."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import close_old_connections, connection

from inspection import store
from inspection.services import (
    checkpoints,
    freeing,
    idempotency,
    jobs,
    label_changes,
    predictions,
    retention,
    uploads,
)

_PAUSE_SECONDS = 2
_CLEANING_PAUSE_SECONDS = 3600
_CLEANING: tuple[Callable[[], object], ...] = (
    store.remove_stale_scratch,  # first, since it makes room without writing to the database
    store.remove_failed_arrivals,
    uploads.remove_stale,
    predictions.forget_leftover_inputs,
    retention.forget_old_inputs,
    idempotency.forget_old,
    freeing.free_unused_files,
    label_changes.note_missing_bases,
)

logger = logging.getLogger(__name__)


def start_sweeper() -> None:
    for work in (_sweep_forever, _clean_forever):
        threading.Thread(target=work, name=work.__name__, daemon=True).start()


def _sweep_forever() -> None:
    was_heard = True
    while True:
        time.sleep(_PAUSE_SECONDS)
        # After an outage every worker looks silent, so they get one round to be heard again.
        was_heard = _attempt(jobs.sweep if was_heard else connection.ensure_connection)
        if was_heard:
            _attempt(checkpoints.remove_finished)


def _clean_forever() -> None:
    time.sleep(_PAUSE_SECONDS)
    while True:
        for step in _CLEANING:
            _attempt(step)
        connection.close()
        time.sleep(_CLEANING_PAUSE_SECONDS)


def _attempt(step: Callable[[], object]) -> bool:
    try:
        close_old_connections()
        step()
    except Exception:
        logger.exception("The sweep failed, and will run again")
        return False
    return True
