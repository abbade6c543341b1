"""A kombu transport over a folder, so that one machine needs no Redis.

A message is written whole and then renamed into its queue, and a worker takes it by renaming it out again.
No reader ever sees half a message, and no two workers take the same one. A sender also rings a socket,
so that a waiting worker need not look often.
"""

import hashlib
import socket
import time
import uuid
from collections import deque
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils.json import dumps, loads

_LOOK_AGAIN_SECONDS = 0.02  # for a worker that no ring reaches


def _bell_of(folder: Path) -> bytes:
    """An abstract address, which leaves no file behind."""
    return b"\0brixel-" + hashlib.sha256(bytes(folder)).hexdigest().encode()


class Channel(virtual.Channel):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._listed: dict[str, deque[Path]] = {}  # a backlog is listed once, and not for each message

    def _folder(self, queue: str) -> Path:
        folder = Path(self.connection.client.transport_options["folder"]) / queue
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def _messages(self, queue: str) -> list[Path]:
        return sorted(path for path in self._folder(queue).iterdir() if path.suffix == ".json")

    def _put(self, queue: str, message: dict[str, Any], **kwargs: object) -> None:
        draft = self._folder(queue) / f"{time.time_ns()}-{uuid.uuid4().hex}.draft"
        try:
            draft.write_text(dumps(message))
            draft.rename(draft.with_suffix(".json"))
        finally:
            draft.unlink(missing_ok=True)
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:  # none may listen
            sender.sendto(b"!", socket.MSG_DONTWAIT, _bell_of(draft.parent))

    def _get(self, queue: str, timeout: float | None = None) -> dict[str, Any]:
        if not self._listed.get(queue):
            self._listed[queue] = deque(self._awaited(queue))
        while self._listed[queue]:
            path = self._listed[queue].popleft()
            try:
                taken = path.rename(path.with_suffix(".taken"))
            except FileNotFoundError:
                continue
            text = taken.read_text()
            taken.unlink()
            if text:  # a power cut can leave an empty file; the sweep sends the wake-up again
                return loads(text)
        raise Empty

    def _awaited(self, queue: str) -> list[Path]:
        """The bell is held only while waiting, so that a queue's workers take turns with it."""
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as bell:
            bell.settimeout(_LOOK_AGAIN_SECONDS)
            with suppress(OSError):  # another worker has it
                bell.bind(_bell_of(self._folder(queue)))
            if waiting := self._messages(queue):
                return waiting
            with suppress(TimeoutError):
                bell.recv(1)
        return self._messages(queue)

    def _size(self, queue: str) -> int:
        return len(self._messages(queue))


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.001  # the channel does the waiting
