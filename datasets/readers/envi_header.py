"""The text of an ENVI header, as cameras and programs really write it."""

import codecs
import math
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from datasets.files import NamedFile
from datasets.limits import MAX_HEADER_BYTES
from datasets.problems import InputError

_DECIMAL_COMMA = re.compile(r"[-+]?\d+(,\d+)?([eE][-+]?\d+)?")
_LAYOUT_KEYS = ("samples", "lines", "bands", "datatype", "interleave", "byteorder", "headeroffset")


@dataclass(frozen=True)
class Header:
    name: str
    fields: dict[str, str]  # by _key; a comment's key keeps its ";"

    def text(self, key: str) -> str | None:
        return self.fields.get(_key(key)) or None

    def whole(self, key: str, default: int | None = None) -> int:
        number = self.number(key)
        if number is None:
            if default is None:
                raise InputError(
                    "incomplete_header",
                    f"{self.name} does not state `{key}`, so its data cannot be read. "
                    "Send the complete header that the camera wrote.",
                )
            return default
        if not 0 <= number < 2**53 or number != int(number):
            raise self.refusal(key, "a whole number, 0 or more")
        return int(number)

    def number(self, key: str) -> float | None:
        text = self.text(key)
        if text is None:
            return None
        try:
            return float(text.replace(",", "."))
        except ValueError:
            raise self.refusal(key, "a number") from None

    def hint(self, *keys: str) -> float | None:
        """The first positive number under a maker's own keys. With no standard, none is refused."""
        for key in keys:
            found = re.match(r"\d+([.,]\d+)?([eE][-+]?\d+)?", self.text(key) or "")
            if found and 0 < (number := float(found[0].replace(",", "."))) < math.inf:
                return number
        return None

    def for_each_band(self, key: str, bands: int) -> NDArray[np.float64] | None:
        text = (self.text(key) or "").strip(", \t\n")
        if not text:
            return None
        items = text.replace(",", " ").replace(";", " ").split()
        if len(items) != bands:
            items = _with_decimal_commas(text, items, bands)
        try:
            numbers = np.fromiter(map(float, items), float)
        except ValueError:
            raise self.refusal(key, "a list of numbers") from None
        if not (np.abs(numbers) < 1e9).all():
            raise self.refusal(key, "a list of numbers")
        if len(numbers) != bands:
            raise InputError(
                "bad_header",
                f"{self.name} lists {len(numbers)} `{key}` values for {bands} bands. Correct the header.",
            )
        return numbers

    def refusal(self, key: str, expected: str) -> InputError:
        shown = " ".join((self.text(key) or "")[:40].split())
        return InputError(
            "bad_header", f"In {self.name}, `{key}` is {shown!r}, but must be {expected}. Correct the header."
        )


def _with_decimal_commas(text: str, items: list[str], bands: int) -> list[str]:
    """In "377,8, 382,6" only a comma before white space separates. `items` were cut at every comma."""
    spaced = [item for word in re.findall(r"[^\s;]+", text) if (item := word.strip(","))]
    if len(spaced) > 1 or bands == 1:
        if all(_DECIMAL_COMMA.fullmatch(item) for item in spaced):
            return [item.replace(",", ".") for item in spaced]
    elif len(items) == 2 * bands and all(item.isdecimal() for item in items) and len(set(items[1::2])) > 1:
        whole, fraction = np.array(items[::2], float), np.array(items[1::2], float)
        if (np.diff(whole) > 0).all() and not (np.diff(fraction) > 0).all():
            return [f"{left}.{right}" for left, right in zip(items[::2], items[1::2], strict=True)]
    return items


def read_header(file: NamedFile) -> Header:
    with file.path.open("rb") as stream:
        content = stream.read(MAX_HEADER_BYTES + 1)
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
    text = text.replace("\0", "").replace("\r", "\n").strip("\x1a \t\n")
    lines = [line.strip() for line in text.split("\n")]
    first = next((line for line in lines if line and not line.startswith((";", "#"))), "")
    if not content:
        raise InputError("not_envi", f"{file.name} is empty. Copy it again.")
    if not first.upper().startswith("ENVI"):
        raise InputError(
            "not_envi",
            f"{file.name} is not an ENVI header: it does not begin with the word ENVI. "
            "Export the scan in ENVI format.",
        )
    if len(content) > MAX_HEADER_BYTES:
        raise InputError(
            "too_large", f"{file.name} is over the limit of {MAX_HEADER_BYTES:,} bytes for an ENVI header."
        )
    return Header(file.name, _fields(file.name, [line for line in lines if line]))


def _key(text: str) -> str:
    return "".join(text.lower().replace("_", "").split())


def _fields(name: str, lines: list[str]) -> dict[str, str]:
    fields: dict[str, str] = {}
    at = 0
    while at < len(lines):
        label, equals, value = lines[at].partition("=")
        at += 1
        if not equals:
            continue
        key, parts = _key(label), [value.strip()]
        if not key.startswith(";"):
            if not parts[0] and at < len(lines) and lines[at].startswith("{"):
                parts, at = [lines[at]], at + 1
            if parts[0].startswith("{"):
                at = _gather_braces(f"In {name}, `{label.strip()[:40]}`", parts, lines, at)
            else:
                parts[0] = re.split(r";(?!\s*\d)|\s#", parts[0])[0]
                while key == "wavelength" and at < len(lines) and re.match(r"[\d,][^=]*$", lines[at]):
                    parts.append(lines[at])
                    at += 1
        value = "\n".join(parts).strip('{}" \t\n')
        if key in _LAYOUT_KEYS and fields.get(key, value).lower() != value.lower():
            raise InputError(
                "bad_header", f"{name} gives `{label.strip()}` twice, with different values. Remove one."
            )
        fields[key] = value
    return fields


def _gather_braces(where: str, parts: list[str], lines: list[str], at: int) -> int:
    """Extends `parts` to the closing brace, and returns the index of the line after it."""
    depth = parts[0].count("{") - parts[0].count("}")
    while depth > 0:
        if at == len(lines):
            raise InputError(
                "bad_header", f"{where} opens a brace that is never closed. The header may be cut short."
            )
        if not lines[at].startswith(";") or lines[at].endswith("}"):
            parts.append(lines[at])
            depth += lines[at].count("{") - lines[at].count("}")
        at += 1
    parts[-1] = parts[-1].rpartition("}")[0]
    return at
