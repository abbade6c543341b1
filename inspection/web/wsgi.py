"""The WSGI application that granian runs."""

import os
from collections.abc import Iterable
from contextlib import closing
from functools import cache
from io import BytesIO
from typing import IO, Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from inspection.running.keepalive import probe_silent_connections
from inspection.running.starting import loading

os.environ["DJANGO_SETTINGS_MODULE"] = "inspection.settings"
with loading():
    _django = get_wsgi_application()

    from inspection.broker.app import wake  # these need Django's apps loaded
    from inspection.web.admission import CHUNKED
    from inspection.web.sweeper import start_sweeper

    reverse("home")  # imports every view now, and not during the first request
    wake("predict")  # and all that Celery needs to send
start_sweeper()
_once_listening = cache(probe_silent_connections)


class _Input:
    """Lets go of granian's buffer, which a request would otherwise hold until the collector finds it."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def read(self, size: int) -> bytes:
        return self._stream.read(size)

    def readline(self, size: int) -> bytes:
        return self._stream.readline(size)

    def close(self) -> None:
        self._stream = BytesIO()


def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    _once_listening()
    # Django reads nothing without a length, and MATLAB sends every form in chunks.
    if "chunked" in environ.get("HTTP_TRANSFER_ENCODING", "").lower() and not environ.get("CONTENT_LENGTH"):
        streamed = environ.get("CONTENT_TYPE", "").startswith("multipart/") or "HTTP_UPLOAD_OFFSET" in environ
        limit = settings.BRIXEL_MAX_UPLOAD_BYTES if streamed else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        environ["CONTENT_LENGTH"], environ[CHUNKED] = str(limit), True

    def start(status: str, headers: list[tuple[str, str]], _: object = None, /) -> Any:
        # Granian drops a connection whose body was left unread. Unwarned, a client sends its next call there.
        may_be_unread = status >= "400" and environ.get("CONTENT_LENGTH", "") not in ("", "0")
        return start_response(status, [*headers, ("Connection", "close")] if may_be_unread else headers)

    with closing(_Input(environ["wsgi.input"])) as environ["wsgi.input"]:
        return _django(environ, start)
