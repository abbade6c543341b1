"""One shape for every error that no view caught: JSON under /api/, and a page elsewhere."""

import sys
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from datasets.problems import InputError
from inspection import logs
from inspection.errors import DiskFull, status_of
from inspection.outages import is_database_away, is_disk_full

_RETRY_AFTER_SECONDS = "2"


def error_response(request: HttpRequest, status: int, code: str, detail: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"code": code, "detail": detail}, status=status)
    user = getattr(request, "user", None) if status < 500 else None
    return HttpResponse(render_to_string("error.html", {"detail": detail, "user": user}), status=status)


class ErrorMiddleware:
    """Refuses what can be refused before the body is read, and words the refusals that views raise."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        request.get_host()
        if "%00" in request.get_full_path():
            return error_response(request, 400, "bad_request", "The address holds a null character.")
        length, limit = request.headers.get("Content-Length", ""), settings.BRIXEL_MAX_UPLOAD_BYTES
        if length.isdecimal() and int(length) > limit:
            detail = (
                f"The request holds {int(length):,} bytes, and the limit is {limit:,} (BRIXEL_MAX_UPLOAD_GB)."
            )
            return error_response(request, 413, "too_large", detail)
        response = self.get_response(request)
        if response.status_code in (429, 503):
            response.setdefault("Retry-After", _RETRY_AFTER_SECONDS)
        return response

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        # The CSRF check is the first to read a page's form, and what it raises skips process_exception.
        if request.method == "POST" and not request.path.startswith("/api/"):
            try:
                _ = request.POST
            except (InputError, OSError) as error:
                return self.process_exception(request, error) or bad_request(request, error)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, InputError):
            return error_response(request, status_of(error), error.code, error.detail)
        if is_disk_full(error):
            return self.process_exception(request, DiskFull())
        return None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        detail = "This server does not answer to that host name. Add it to BRIXEL_ALLOWED_HOSTS."
        return error_response(request, 400, "host_not_allowed", detail)
    if isinstance(exception, RequestDataTooBig):
        detail = f"The limit is {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes apart from files. Send a file."
        return error_response(request, 413, "too_large", detail)
    return error_response(
        request, 400, "bad_request", "The request is malformed. Check it and send it again."
    )


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    hint = "" if request.path.endswith("/") else " Addresses end with a slash."
    return error_response(request, 404, "not_found", f"There is nothing at {request.path}.{hint}")


def server_error(request: HttpRequest) -> HttpResponse:
    if is_database_away(sys.exception() or Exception()):
        response = error_response(request, 503, "database_down", "The database does not answer. Try again.")
        response["Retry-After"] = _RETRY_AFTER_SECONDS
        return response
    detail = f"Brixel failed on request {logs.request_id.get()}. The server's log has the cause."
    return error_response(request, 500, "server_error", detail)
