"""Which colour, value or name of a mask means which class."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from datasets.problems import InputError
from datasets.regions.area import Area, area_of
from datasets.regions.colours import Colour, colour_name, distance, plain_name, spelled_colour
from datasets.regions.images import NEAR
from datasets.regions.mask import Mark, Mask
from datasets.tables.cells import clean, fold
from datasets.tables.envi_sources import DEFAULT_REGION_NAME

_IGNORED = ("", "ignore", "ignored")
_ON = ("1", "255", "white", "true", "#ffffff")
_OFF = ("0", "black", "false", "#000000")
_STRAY_PIXELS = 5
_EXAMPLE = '{"#00ff00": "fat", "blue": "meat"} or {"255": "bruise"}'

Classes = Mapping[str, str | None]  # by spelling; None leaves those pixels out, even of `unmarked`


def class_named(name: object) -> str | None:
    if isinstance(name, dict) or (isinstance(name, list) and not spelled_colour(str(name))):
        raise InputError("unclear_classes", f"Give `classes` as pairs, such as {_EXAMPLE}.")
    return None if name is None or clean(str(name)).lower() in _IGNORED else clean(str(name))


def typed_classes(text: str) -> dict[str, str]:
    """`green = fat, 0,0,255 = meat`, with commas, semicolons or new lines between the pairs."""
    pair = r"\s*([^=:\n]+?)\s*[=:]>?[ \t]*([^,;\n]*)[,;\s]*"
    pairs = re.findall(pair, text)
    if re.sub(pair, "", text).strip():
        raise InputError("unclear_classes", f"{text[:60]!r} is not pairs such as: green = fat, 255 = bruise.")
    return dict(pairs)


def expected_colours(classes: Mapping[str, object]) -> list[Colour]:
    spellings = [text for pair in classes.items() for text in map(str, pair)]
    colours = (spelled_colour("lime" if plain_name(text) == "green" else text) for text in spellings)
    return [colour for colour in dict.fromkeys(colours) if colour and len(set(colour)) > 1]


@dataclass(frozen=True)
class Reading:
    mask: Mask
    meanings: dict[int, str]  # the class of each mark that has one
    notes: list[str]

    def areas(self) -> Iterator[tuple[str, Area]]:
        for name in dict.fromkeys(self.meanings.values()):
            is_own = np.array([self.meanings.get(at) == name for at in range(len(self.mask.marks))])
            if area := area_of(is_own[self.mask.index]):
                yield name, area


def interpret(mask: Mask, classes: Mapping[str, object], unmarked: str | None) -> Reading:
    """One legend serves many masks, so it may name a class that this one lacks."""
    counts = {at: int(count) for at, count in enumerate(mask.counts()) if count}
    counts = dict(sorted(counts.items(), key=lambda item: -item[1]))
    marked = [at for at in counts if not mask.marks[at].is_background]
    found = f"{mask.file_name} holds {_listed(mask, counts)}."
    given = {spelling: class_named(name) for spelling, name in classes.items()}
    meanings, absent = _matched(mask, counts, given) if given else (_own_names(mask, marked), [])
    if given and not meanings:  # perhaps written the other way round
        turned = {name: class_named(spelling) for spelling, name in given.items() if name}
        if (other := _matched(mask, counts, turned))[0]:
            meanings, absent = other
    left = [at for at in marked if at not in meanings]
    missed = [at for at in left if counts[at] > _STRAY_PIXELS]
    names = ", ".join(repr(spelling[:40]) for spelling in absent[:8])
    if left and not meanings.keys() & set(marked) and (absent or not given):
        cause = f"Nothing in it is {names}." if absent else "Nothing says what these mean."
        raise InputError("unclear_classes", f"{found} {cause} Give `classes`, such as {_EXAMPLE}.")
    if missed and absent and unmarked:
        raise InputError(
            "unclear_classes",
            f"{found} Nothing in it is {names}, and {mask.marks[missed[0]]} would become {unmarked}. Give "
            "that a class in `classes`, or null to leave it out.",
        )
    fate = f"marked as {unmarked}" if unmarked else "left out"
    notes = (
        [f"Not in `classes`, and so {fate}: {_listed(mask, {at: counts[at] for at in left})}."]
        if left
        else []
    )
    if absent:
        notes.append(f"Nothing in {mask.file_name} is {names}.")
    if mask.is_noisy:
        notes.append("The mask's colours are smeared, so each pixel went to the nearest of its main colours.")
    complete = meanings | {at: unmarked for at in counts if at not in meanings}
    return Reading(mask, {at: name for at, name in complete.items() if name}, notes)


def _own_names(mask: Mask, marked: list[int]) -> dict[int, str | None]:
    names = {at: mask.marks[at].name or "" for at in marked}
    return {at: name for at, name in names.items() if not DEFAULT_REGION_NAME.fullmatch(name)}


def _matched(mask: Mask, counts: dict[int, int], classes: Classes) -> tuple[dict[int, str | None], list[str]]:
    """Each named mark's class, and the spellings that name none."""
    meanings: dict[int, str | None] = {}
    absent = []
    for spelling, name in classes.items():
        if not (places := _meant(mask, counts, spelling.strip())):
            absent.append(spelling)
        for at in places:
            if meanings.setdefault(at, name) != name:
                raise InputError(
                    "unclear_classes",
                    f"`classes` calls {mask.marks[at]} in {mask.file_name} both {meanings[at]} and {name}. "
                    f"It holds {_listed(mask, counts)}.",
                )
    return meanings, absent


def _meant(mask: Mask, counts: dict[int, int], spelling: str) -> list[int]:
    marks = {at: mask.marks[at] for at in counts}
    if named := [at for at, mark in marks.items() if mark.name and fold(mark.name) == fold(spelling)]:
        return named
    colour = spelled_colour(spelling)
    if re.fullmatch(r"-?[0-9]{1,5}(\.0*)?", spelling):
        number = int(float(spelling))
        if valued := [at for at, mark in marks.items() if mark.value == number]:
            return valued
        colour = (number, number, number) if 0 <= number < 256 else None
    coloured = {at: mark.colour for at, mark in marks.items() if mark.colour and not mark.is_blank}
    tolerance = NEAR if mask.is_noisy and spelling != "1" else 0
    close = [at for at, own in coloured.items() if colour and distance(own, colour) <= tolerance]
    alike = [at for at, own in coloured.items() if colour_name(own) == plain_name(spelling)]
    alike = [at for at in alike if counts[at] > _STRAY_PIXELS] or alike
    if len({coloured[at] for at in alike}) > 1 and plain_name(spelling) not in ("black", "white"):
        raise InputError(
            "unclear_classes",
            f"In {mask.file_name}, {spelling!r} could be {_listed(mask, {at: counts[at] for at in alike})}. "
            "Give the one that you mean by its code.",
        )
    if close and colour and mask.is_noisy:
        return [min(close, key=lambda at: distance(coloured[at], colour))]
    return close or _in_binary(marks, spelling.lower()) or (alike if len(alike) == 1 else [])


def _in_binary(marks: dict[int, Mark], spelling: str) -> list[int]:
    """Programs save yes and no as 1 and 0 or as white and black, and show both the same."""
    if not all(mark.value in (0, 1, 255, 65535) or mark.is_blank for mark in marks.values()):
        return []
    on = [at for at, mark in marks.items() if mark.value]
    off = [at for at, mark in marks.items() if mark.value == 0]
    return [] if len(on) > 1 else on if spelling in _ON else off if spelling in _OFF else []


def _listed(mask: Mask, counts: dict[int, int]) -> str:
    parts = [f"{mask.marks[at]} ({count:,} pixel{'s' * (count > 1)})" for at, count in counts.items()]
    return "; ".join(parts[:16]) + (f" and {len(parts) - 16} more" if len(parts) > 16 else "")
