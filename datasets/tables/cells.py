"""What the text of one cell means: a name, a number, a date or nothing."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta

from dateutil import parser as date_parser

AMBIGUOUS_MARK = "whose mark may group thousands: give `decimal`, the decimal point or comma"

_MISSING = {"", "na", "n/a", "n.a.", "n.a", "nan", "#n/a", "null"}
_DASHES = {"-", "--", "–", "—", "/", "?", ".", "nd", "n.d.", "n/d", "missing"}  # may be classes
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]")
_PLAIN = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([., '])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?", re.ASCII)
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMERIC_DATE = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2(\d{4}|\d{2})( \d\d?:.*)?")
_PLAIN_DATE = re.compile(
    r"(\d{4}([/.-])\d\d?\2\d\d?|\d\d?[ -][a-z]{3,9}\.?[ -]\d{2,4}|[a-z]{3,9}\.? \d\d?,? \d{4})"
    r"([ t]\d\d?:.*)?",
    re.I,
)


class Formatted(str):
    """A workbook's number or date. `shown` is None where Excel may have made it out of a typed code."""

    __slots__ = ("shown",)
    shown: str | None

    def __new__(cls, text: str, shown: str | None) -> "Formatted":
        cell = super().__new__(cls, text)
        cell.shown = shown
        return cell


def clean(cell: str) -> str:
    """Without stray spaces, control characters, or the apostrophe that `guarded` adds."""
    if type(cell) is Formatted:
        return cell
    if cell.startswith('="') and (kept_as_text := re.fullmatch(r'="([^"]*)"', cell)):
        cell = kept_as_text[1]
    text = " ".join(cell.split())
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _CONTROL.sub("", text)).strip()
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def guarded(text: str) -> str:
    """Text that a spreadsheet will not run as a formula when it opens a CSV file."""
    return f"'{text}" if _FORMULA.match(text) else text


def fold(text: str) -> str:
    """The same for names that differ only in case, spaces or character width."""
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", text).casefold()).rstrip(".") or text


def narrowing_key(text: str) -> str:
    """`Day 03` and `day3` are one timepoint."""
    return re.sub(r"(?<![\d.,])0+(?=\d)", "", fold(text)) if text else ""


def near_key(code: str) -> str:
    """The same for codes that a person may have meant alike, such as `a-7` and `A007`."""
    parts = re.findall(r"\d+|[^\W\d_]+", re.sub(r"\.0$", "", unicodedata.normalize("NFKC", code).casefold()))
    return " ".join(part.lstrip("0") or "0" for part in parts) or code


def is_missing(text: str, *, among_numbers: bool = False) -> bool:
    return text.lower() in _MISSING or (among_numbers and text.lower() in _DASHES)


def number(text: str, decimal: str | None = None) -> float | None:
    """None for anything but a finite number. Check `is_ambiguous` first where `1,234` may occur."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    grouped = _GROUPED.fullmatch(text)
    if grouped and (grouped[3] or not _PLAIN.fullmatch(text) or decimal not in (None, grouped[2])):
        text = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    elif not _PLAIN.fullmatch(text):
        return None
    value = float(text.replace(",", "."))
    return value if math.isfinite(value) else None


def is_ambiguous(text: str, marks: set[str]) -> bool:
    """Whether the mark in `1,234` may group thousands, given the decimal marks seen elsewhere."""
    found = _MAYBE_THOUSANDS.fullmatch(text)
    return bool(found and found[1] not in marks and (marks or found[1] == ","))


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that can only be decimal."""
    plain = (cell for cell in cells if _PLAIN.fullmatch(cell) and not _MAYBE_THOUSANDS.fullmatch(cell))
    return {mark for cell in plain for mark in ".," if mark in cell}


def grouped_decimal(cells: Iterable[str]) -> str | None:
    """The decimal mark, if a number such as 1,204.5 shows both marks and none contradicts it."""
    cells = list(cells)
    shown = {cell[found.start(3) - 1] for cell in cells if (found := _GROUPED.fullmatch(cell)) and found[3]}
    return shown.pop() if len(shown) == 1 and decimal_marks(cells) <= shown else None


def number_text(value: float) -> str:
    return repr(value).removesuffix(".0")


def commonest_spellings(texts: Iterable[str]) -> dict[str, str]:
    """By folded name. Among equals, the first wins."""
    spellings: dict[str, str] = {}
    for text, _ in Counter(texts).most_common():
        spellings.setdefault(fold(text), text)
    return spellings


class AmbiguousDate(ValueError):
    """Day and month could be either way round."""


def iso_dates(texts: Iterable[str], order: str | None, *, serials: bool = False) -> dict[str, str]:
    """Each text as year-month-day, or nothing unless all of them are dates."""
    distinct = list(dict.fromkeys(texts))
    if serials and all(re.fullmatch(r"[2-5]\d{4}", text) for text in distinct):
        return {text: str(date(1899, 12, 30) + timedelta(int(text))) for text in distinct}
    spelled = {text: re.sub(r"^(\d{4})年(\d+)月(\d+)日", r"\1-\2-\3", text) for text in distinct}
    if not all(_NUMERIC_DATE.fullmatch(text) or _PLAIN_DATE.fullmatch(text) for text in spelled.values()):
        return {}
    numeric = {text: found for text in distinct if (found := _NUMERIC_DATE.fullmatch(text))}
    if any(found[2] != "/" and len(found[4]) == 2 for found in numeric.values()):
        return {}  # 1-2-10 is as likely a row, a tree and a fruit
    day_first = any(int(found[1]) > 12 or found[2] == "." for found in numeric.values())
    month_first = any(int(found[3]) > 12 for found in numeric.values())
    if order is None and day_first == month_first:
        for text, found in numeric.items():
            if int(found[1]) != int(found[3]) and max(int(found[1]), int(found[3])) <= 12:
                raise AmbiguousDate(text)
    day_first = order == "day_first" if order else day_first
    try:
        moments = {
            text: date_parser.parse(spelled[text], dayfirst=day_first and text in numeric, ignoretz=True)
            for text in distinct
        }
    except (ValueError, OverflowError):
        return {}
    return {text: str(moment).removesuffix(" 00:00:00") for text, moment in moments.items()}


def column_letter(index: int) -> str:
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
