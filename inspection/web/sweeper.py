"""The web process's housekeeping thread."""

import itertools
import logging
import threading
import time

from django.db import close_old_connections

from inspection import store
from inspection.services import idempotency, jobs, predictions, uploads

_PAUSE_SECONDS = 2
_ROUNDS_BETWEEN_CLEANING = 1800

logger = logging.getLogger(__name__)


def start_sweeper() -> None:
    threading.Thread(target=_sweep_forever, name="sweeper", daemon=True).start()


def _sweep_forever() -> None:
    for round_number in itertools.count():
        time.sleep(_PAUSE_SECONDS)
        try:
            close_old_connections()
            jobs.sweep()
            if round_number % _ROUNDS_BETWEEN_CLEANING == 0:
                uploads.remove_stale()
                predictions.forget_leftover_inputs()
                idempotency.forget_old()
                store.remove_stale_scratch()
        except Exception:
            logger.exception("The sweep failed, and will run again")
