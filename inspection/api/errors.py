"""Gives every refusal in the API one shape: a stable `code`, and a `detail` that says what to do."""

from collections.abc import Iterator
from typing import Any

from rest_framework import exceptions, views
from rest_framework.renderers import JSONRenderer
from rest_framework.response import Response

from datasets.problems import InputError
from inspection.errors import status_of

_HOW_TO_SIGN = "Send the header `Authorization: Bearer TOKEN`. `brixel token USER` prints a token."
_ADVICE = {
    "not_authenticated": _HOW_TO_SIGN,
    "authentication_failed": _HOW_TO_SIGN,
    "unsupported_media_type": "Send JSON with `Content-Type: application/json`, or a multipart form.",
}


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    request = context["request"]  # even where the answer would have been YAML or a page
    request.accepted_renderer, request.accepted_media_type = JSONRenderer(), JSONRenderer.media_type
    if isinstance(error, InputError):
        return Response({"code": error.code, "detail": error.detail}, status=status_of(error))
    response = views.exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, exceptions.ValidationError):
        response.data = {"code": "invalid", "detail": " ".join(_sentences(error.detail))}
    else:
        detail = response.data["detail"]
        response.data = {"code": detail.code, "detail": f"{detail} {_ADVICE.get(detail.code, '')}".strip()}
    return response


def _sentences(detail: object, place: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for field, inner in detail.items():
            yield from _sentences(inner, place if field == "non_field_errors" else f"{place}.{field}")
    elif isinstance(detail, list):
        for inner in detail:
            yield from _sentences(inner, place)
    else:
        yield f"{place[1:]}: {detail}" if place else str(detail)
