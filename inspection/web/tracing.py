"""Names each request, knows who really sent it, and logs how it ended."""

import logging
import re
import secrets
import time
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.encoding import escape_uri_path

from inspection import logs

logger = logging.getLogger("brixel.request")


class TracingMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        given, start = request.headers.get("X-Request-ID", ""), time.monotonic()
        # Not reset afterwards: Django logs an error once the middleware has returned.
        logs.request_id.set(given if re.fullmatch(r"[\w-]{1,64}", given, re.ASCII) else secrets.token_hex(8))
        if settings.SECURE_PROXY_SSL_HEADER and (chain := request.headers.get("X-Forwarded-For")):
            request.META["REMOTE_ADDR"] = chain.rpartition(",")[2].strip()  # the proxy wrote only the last
        response = self.get_response(request)
        response["X-Request-ID"] = logs.request_id.get()
        if logger.isEnabledFor(logging.INFO):
            sender, seconds = request.META.get("REMOTE_ADDR"), time.monotonic() - start
            logger.info(
                "%s %s %s %s %.3f s", sender, request.method, _place(request), response.status_code, seconds
            )
        return response


def _place(request: HttpRequest) -> str:
    """A one-time link is a secret."""
    match = request.resolver_match
    return f"/{match.route}" if match and "token" in match.kwargs else escape_uri_path(request.path)
