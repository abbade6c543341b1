"""Runs the web server and workers as child processes, restarts one that dies, and stops them all together."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from django.db import connection

from inspection.running import lifeline, presence
from inspection.running.installation import marked_as_running

_GRACE_SECONDS = 0.5
_PACKAGES = Path(__file__).parents[2]
# glibc and granian's jemalloc would each keep megabytes of freed upload for every thread.
_LEAN_MEMORY = {"MALLOC_ARENA_MAX": "1", "_RJEM_MALLOC_CONF": "narenas:1,tcache:false,dirty_decay_ms:0"}

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Part:
    name: str
    command: Sequence[str]  # a module, and its arguments
    environment: dict[str, str] = field(default_factory=dict)  # the operator's own values win


def workers(queues: Sequence[str]) -> list[Part]:
    return [Part(f"{queue} worker", ["workers.app", queue]) for queue in queues]


def web_server(host: str, port: int) -> Part:
    return Part("web server", ["inspection.running.web_server", host, str(port)], _LEAN_MEMORY)


@contextmanager
def running(parts: Sequence[Part]) -> Iterator[None]:
    """Ctrl-C, SIGTERM or a closed terminal ends the block without an error."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.default_int_handler)
    children, stopping = [_start(part) for part in parts], threading.Event()

    def restart_the_dead() -> None:
        while not stopping.wait(0.5):
            for at, (part, child) in enumerate(zip(parts, children, strict=True)):
                if child.poll() is not None:
                    logger.warning(
                        "The %s ended with status %s, and starts again", part.name, child.returncode
                    )
                    _kill(child)  # what it started may live on
                    _end(child, on_purpose=False)
                    children[at] = _start(part)

    watcher = threading.Thread(target=restart_the_dead, name="supervisor", daemon=True)
    watcher.start()
    try:
        with marked_as_running(), suppress(KeyboardInterrupt):
            yield
    finally:
        stopping.set()
        watcher.join()
        _stop(children)


def wait_until_stopped() -> None:
    while True:
        time.sleep(1)


def _start(part: Part) -> "subprocess.Popen[bytes]":
    # -P keeps a `datasets` folder in the user's working directory from hiding the package of that name.
    path = os.pathsep.join(filter(None, [str(_PACKAGES), os.environ.get("PYTHONPATH")]))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", *part.command],
        env=part.environment | os.environ | {lifeline.VARIABLE: "1", "PYTHONPATH": path},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        # So that Ctrl-C reaches the supervisor alone. In a session of its own, Linux would give training
        # an equal share of the cores however nice it is.
        process_group=0,
    )


def _stop(children: Sequence["subprocess.Popen[bytes]"]) -> None:
    """A job that is killed here is taken up again at the next start."""
    deadline = time.monotonic() + _GRACE_SECONDS
    for child in children:
        child.terminate()
    with suppress(KeyboardInterrupt, subprocess.TimeoutExpired):
        for child in children:
            child.wait(deadline - time.monotonic())
    for child in children:  # all at once: a large one is slow to die, and another may hold the database
        _kill(child)
    for child in children:
        _end(child, on_purpose=True)


def _kill(child: "subprocess.Popen[bytes]") -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)


def _end(child: "subprocess.Popen[bytes]", *, on_purpose: bool) -> None:
    """Waits for it, and hands a worker's job back, which the sweep would do only after a long silence."""
    from inspection.services.jobs import take_back_from

    child.communicate()
    try:
        presence.mark_gone(worker := presence.worker_name(child.pid))
        take_back_from(worker, stopped_on_purpose=on_purpose)
    except Exception as error:
        logger.warning("Its job, if any, is left to the sweep: %s", error)
    finally:
        connection.close()
