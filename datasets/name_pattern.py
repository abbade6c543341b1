"""Reads sample, view and the like out of a capture's name, by a pattern such as `{sample}_{view}`."""

import re
from functools import cache

from datasets.limits import MAX_PATH_LENGTH, MAX_PATTERN_FIELDS, MAX_PATTERN_LENGTH
from datasets.problems import InputError

_FIELD = re.compile(r"\{([^{}]*)\}")
_EXTENSION = re.compile(
    r"\.(hdr|raw|img|dat|bin|bil|bip|bsq|cube|float|mat|npy|tiff?|png|jpe?g|bmp|pgm|zip)$", re.I
)
OWN_FIELDS = ("sample", "view", "timepoint", "modality")


def pattern_fields(pattern: str) -> list[str]:
    """The pattern's field names in order. Refuses a pattern that cannot be read."""
    return _parse(pattern)[1]


def read_name(pattern: str, name: str) -> dict[str, str] | None:
    """Matches the pattern to the last parts of the path. Spare separators go to `sample`, so
    `{sample}_{view}` reads `gala_07_front` as sample `gala_07`."""
    literals, fields = _parse(pattern)
    if "modality" in fields:
        name = re.sub(r"(?<![a-z])(x)[ _-](ray)", r"\1\2", name, flags=re.I)  # or its gap parts two fields
    parts = _EXTENSION.sub("", name.replace("\\", "/")).split("/")
    text = "/".join(parts[-("".join(literals).count("/") + 1) :])
    if len(text) > MAX_PATH_LENGTH:
        return None

    def after_literal(index: int, start: int) -> int | None:
        end = start + len(literals[index])
        return end if text[start:end].lower() == literals[index].lower() else None

    # Remembering dead ends keeps this polynomial, where a regular expression would backtrack without end.
    @cache
    def values_from(index: int, start: int) -> tuple[str, ...] | None:
        if index == len(fields):
            return () if start == len(text) else None
        ends = range(start + 1, start + len(text[start:].partition("/")[0]) + 1)
        for end in reversed(ends) if fields[index] == "sample" else ends:
            following = after_literal(index + 1, end)
            rest = None if following is None else values_from(index + 1, following)
            if rest is not None and (value := text[start:end].strip()):
                return (value, *rest)
        return None

    first = after_literal(0, 0)
    values = None if first is None else values_from(0, first)
    return None if values is None else dict(zip(fields, values, strict=True))


def _parse(pattern: str) -> tuple[list[str], list[str]]:
    """The fields, and the literal text before, between and after them."""
    pieces = _FIELD.split(_EXTENSION.sub("", pattern.strip().replace("\\", "/").lstrip("/")))
    literals = pieces[::2]
    fields = [name.lower() if name.lower() in OWN_FIELDS else name for name in map(str.strip, pieces[1::2])]
    faults = {
        f"is longer than {MAX_PATTERN_LENGTH} characters": len(pattern) > MAX_PATTERN_LENGTH,
        f"has more than {MAX_PATTERN_FIELDS} fields": len(fields) > MAX_PATTERN_FIELDS,
        "has a brace that is not closed or opened": any("{" in text or "}" in text for text in literals),
        "has no field": not fields,
        "has a field with no name": "" in fields,
        "names a field twice": len(set(fields)) < len(fields),
        "has two fields with nothing between them": "" in literals[1:-1],
    }
    for fault, found in faults.items():
        if found:
            raise InputError(
                "bad_name_pattern",
                f"The name pattern {fault}. Write it like {{sample}}_{{timepoint}}_{{view}}.",
            )
    return literals, fields
