"""The order of a fruit's views: by angle, else by name, and never by upload."""

import re
from collections.abc import Iterable

_NUMBER = r"\d+(?:[.,]\d+)?"
_ANGLE = re.compile(rf"(?:angle|ang|rot(?:ation)?|deg)?[ _]?([-+]?{_NUMBER})[ _-]?(?:deg(?:rees?)?|°|º|度)?")


def angle_of(view: str) -> float | None:
    """Degrees, for a view written as 60, 060, 60deg, 60° or angle60. -60 is 300."""
    found = _ANGLE.fullmatch(view.strip().casefold())
    if found is None:
        return None
    angle = float(found[1].replace(",", "."))
    return angle % 360 if angle < 0 else angle


def view_key(view: str) -> tuple[float, tuple[str | float, ...]]:
    """Sorts views: angles first, then names with their numbers by value. Two spellings of one view (60 and
    060deg, Front and front) have the same key, so it also pairs a photo with its X-ray."""
    if (angle := angle_of(view)) is not None:
        return angle, ()
    pieces = re.split(rf"({_NUMBER})", view.strip().casefold())
    return float("inf"), tuple(
        float(piece.replace(",", ".")) if index % 2 else piece for index, piece in enumerate(pieces)
    )


def ordered_views(views: Iterable[str]) -> list[str]:
    """Each distinct view once, in order, under the first of its spellings by alphabet."""
    spellings = {view_key(view): view for view in sorted(views, reverse=True)}
    return [spellings[key] for key in sorted(spellings)]
