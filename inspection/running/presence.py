"""Each worker keeps touching a file in the home, which also shows that it shares the web server's store."""

import logging
import os
import socket
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from django.conf import settings

logger = logging.getLogger(__name__)


def worker_name(pid: int | None = None) -> str:
    return f"{pid or os.getpid()}@{socket.gethostname()}"


def stay_present(queue: str) -> None:
    def touch_forever() -> None:
        while True:
            try:
                _folder().mkdir(exist_ok=True)
                (_folder() / f"{queue}-{worker_name()}").touch()
            except OSError as error:
                logger.warning("This worker cannot write to the home: %s", error)
            time.sleep(settings.BRIXEL_QUIET_SECONDS / 5)

    threading.Thread(target=touch_forever, name="presence", daemon=True).start()


def mark_gone(worker: str) -> None:
    for path in _folder().glob(f"*-{worker}"):
        path.unlink(missing_ok=True)


def workers_by_queue() -> Counter[str]:
    present: Counter[str] = Counter()
    for path in _folder().glob("*"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime > time.time() - settings.BRIXEL_QUIET_SECONDS:
                present[path.name.partition("-")[0]] += 1
            else:
                path.unlink()
    return present


def _folder() -> Path:
    return settings.BRIXEL_HOME / "workers"
