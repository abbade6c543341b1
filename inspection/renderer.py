"""Draws for the web server in a process of its own, which ends when nobody has looked for a while.

Some formats can only be decoded whole, and that memory must not become the web server's.
"""

import gc
import signal
import traceback
from collections import OrderedDict
from multiprocessing.connection import Connection
from typing import Any

from datasets.problems import InputError
from datasets.viewing.scan_view import ScanView
from mlmodels import heat_tiles

_IDLE_SECONDS = 300
_OPEN_SCANS = 2

_views: OrderedDict[str, ScanView] = OrderedDict()


def _answer(key: str, question: str, arguments: tuple[Any, ...]) -> tuple[str, Any]:
    if question.startswith("heat_"):
        return "done", getattr(heat_tiles, question.removeprefix("heat_"))(*arguments)
    if question == "open":
        while len(_views) >= _OPEN_SCANS:
            _views.popitem(last=False)
            gc.collect()  # a view and its caches refer to each other, so nothing else would free them
        _views[key] = ScanView(*arguments)
        return "done", None
    if key not in _views:
        return "not_open", None
    _views.move_to_end(key)
    return "done", getattr(_views[key], question)(*arguments)


def serve(server: Connection) -> None:
    while server.poll(_IDLE_SECONDS):
        try:
            request = server.recv()
        except EOFError:
            return
        try:
            server.send(_answer(*request))
        except InputError as error:
            server.send(("refused", (error.code, error.detail)))
        except Exception:
            server.send(("failed", traceback.format_exc()))


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    serve(Connection(0))
