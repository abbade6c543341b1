"""Codes that differ only by a side, an angle or a time, and so may be one fruit."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

_GAP = r"[ _.-]"
_WORD = rf"(?:^|{_GAP}+|(?<=\d)|(?-i:(?<=[a-z])(?=[A-Z])))"
_NUMBER = r"\d+(?:[.,]\d+)?"
_SIDES = (
    "front|back|rear|left|right|top|bottom|upper|lower|up|down|stem|stalk|calyx|apex|equator|cheek|blush|shade|"
    "sun|dorsal|ventral|inner|outer|inside|outside|flipped|north|south|east|west|copy|redo|repeat|rescan"
)
_SERIES = "side|view|face|half|pos|position|angle|ang|rot|rotation|deg|rep|replicate|repeat|take|shot"
_PERIODS = "seconds?|secs?|minutes?|mins?|hours?|hrs?|h|days?|d|weeks?|wks?|w|months?|dp[ih]|hpi"
# Each finds one piece of a code, with the gap before it. The piece itself is group 1.
_PIECES = [
    (place, re.compile(pattern, re.IGNORECASE))
    for place, pattern in [
        ("modality", rf"{_WORD}(rgb|colou?r|photo|x{_GAP}?ray|nir)(?![a-z])"),
        (
            "timepoint",
            rf"{_WORD}(20\d\d{_GAP}?[01]\d{_GAP}?[0-3]\d(?:[ _T-]\d\d{_GAP}?\d\d(?:{_GAP}?\d\d)?)?)(?!\d)",
        ),
        ("timepoint", rf"{_WORD}((?:day|week|hour|month|time|timepoint){_GAP}?{_NUMBER})"),
        ("timepoint", rf"(?<=\w){_GAP}+((?:t|tp|d|w|h){_NUMBER}|{_NUMBER}{_GAP}?(?:{_PERIODS}))(?![a-z])"),
        # t1-3 is how `auto` numbers the third fruit of tray t1.
        ("timepoint", rf"^(?!t\d+-\d+$)((?:t|d){_NUMBER}|{_NUMBER}(?:{_PERIODS}))(?={_GAP}+\w)"),
        ("timepoint", rf"{_GAP}*(第{_NUMBER}[天周]|(?<={_GAP}){_NUMBER}(?:天|周|小时))"),
        ("timepoint", rf"{_WORD}(before|after|pre|post)(?![a-z])"),
        ("view", rf"{_WORD}((?:{_SERIES}){_GAP}?(?:\d+|[a-f])|{_NUMBER}{_GAP}?(?:degrees?|deg|°))(?![a-z])"),
        ("view", rf"{_WORD}((?:{_SIDES})(?:{_GAP}?(?:side|view))?|side)(?![a-z])"),
        ("view", rf"{_GAP}*(正面|反面|背面|侧面|[阴阳a-d]面|[正反]$|\(\d\))"),
        ("view", rf"(?<=\d){_GAP}+([vsr]\d\d?)$"),
        ("view", rf"(?<=\d){_GAP}*([a-z])(?=$|-\d+$)"),
    ]
]
_ANGLE = re.compile(rf"(.*\d){_GAP}+(\d{{1,3}})")
_MOST_SIDES = 4


@dataclass(frozen=True)
class Reading:
    code: str
    stem: str
    view: str
    timepoint: str


def read_code(code: str) -> Reading:
    stem, places = code, {"view": "", "timepoint": "", "modality": ""}
    for place, piece in _PIECES:
        if (found := piece.search(stem)) and (
            rest := (stem[: found.start()] + stem[found.end() :]).strip(" _.-")
        ):
            stem, places[place] = rest, f"{places[place]} {found[1]}".strip()
    return Reading(code, stem, places["view"], places["timepoint"])


def families(codes: Iterable[str]) -> list[list[Reading]]:
    readings = [read_code(code) for code in codes]
    # A bare number is a view only among others: 7_0 and 7_90, or 7_1 and 7_2, but not tray7_1 to tray7_90.
    numbered = defaultdict(list)
    for index, reading in enumerate(readings):
        if found := _ANGLE.fullmatch(reading.stem):
            numbered[found[1]].append((index, found[2]))
    for stem, members in numbered.items():
        angles = {int(angle) for _, angle in members}
        is_turned = all(angle % 15 == 0 and angle <= 360 for angle in angles)
        is_auto = all(readings[index].stem == f"{stem}-{angle}" for index, angle in members)
        if len(angles) > 1 and (is_turned or (max(angles) <= _MOST_SIDES and not is_auto)):
            for index, angle in members:
                old = readings[index]
                readings[index] = Reading(old.code, stem, f"{old.view} {angle}".strip(), old.timepoint)
    by_stem = defaultdict(list)
    for reading in readings:
        by_stem[reading.stem.casefold()].append(reading)
    return [family for family in by_stem.values() if len(family) > 1]
