"""Ends a child process when its supervisor dies, however it dies."""

import os
import signal
import threading

VARIABLE = "BRIXEL_SUPERVISED"


def follow_supervisor() -> None:
    """The supervisor holds the other end of standard input, and never writes to it."""

    def stop_when_closed() -> None:
        os.read(0, 1)
        os.kill(os.getpid(), signal.SIGTERM)

    if VARIABLE in os.environ:
        threading.Thread(target=stop_when_closed, name="lifeline", daemon=True).start()
