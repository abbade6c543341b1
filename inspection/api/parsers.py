"""JSON within limits, and free of what a database cannot store."""

import json
import math
from collections.abc import Mapping
from typing import IO, Any

from django.conf import settings
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

from inspection.errors import TooLarge

DEEPEST = 20


class LimitedJSONParser(JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body = stream.read(limit + 1)
        if len(body) > limit:
            raise TooLarge(f"JSON holds at most {limit:,} bytes. Send a file, or several requests.")
        return parse_json(body)


def parse_json(text: str | bytes) -> Any:
    try:
        value = json.loads(text)
        _require_storable(value, DEEPEST)
    except RecursionError:
        raise ParseError(f"JSON nests at most {DEEPEST} deep.") from None
    except ValueError as error:
        raise ParseError(f"This is not valid JSON: {error}.") from None
    return value


def _require_storable(value: object, levels_left: int) -> None:
    if levels_left < 0:
        raise RecursionError
    if isinstance(value, dict | list):
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            _require_storable(inner, levels_left - 1)
    elif isinstance(value, str) and b"\0" in value.encode():
        raise ValueError("it holds a null character")
    elif isinstance(value, float) and not math.isfinite(value):
        raise ValueError("it holds a number that is not finite")
