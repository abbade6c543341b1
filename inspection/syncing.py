"""Getting written bytes onto the disk."""

import os
from contextlib import suppress
from pathlib import Path
from threading import Thread

STEP_BYTES = 16 * 1024 * 1024


def sync(file_or_folder: Path) -> None:
    descriptor = os.open(file_or_folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class EarlySync:
    """Keeps the disk busy while a large file arrives, so that the writer's own fsync finds little left."""

    def __init__(self, path: Path) -> None:
        self._path, self._waiting_bytes = path, 0
        self._thread: Thread | None = None

    def wrote(self, count: int) -> None:
        self._waiting_bytes += count
        if self._waiting_bytes >= STEP_BYTES and not (self._thread and self._thread.is_alive()):
            self._waiting_bytes, self._thread = 0, Thread(target=self._sync, daemon=True)
            self._thread.start()

    def _sync(self) -> None:
        # Linux reports a failed write to every descriptor that was open, so the writer still learns of it.
        with suppress(OSError):
            sync(self._path)
