"""Repeated readings whose headings do not count them: `Brix A`, `Brix B`, or one heading over several."""

import re
from collections import defaultdict
from dataclasses import replace
from statistics import median
from string import ascii_lowercase

from datasets.tables import headings as words
from datasets.tables.cells import fold, is_missing, number
from datasets.tables.grid import Grid
from datasets.tables.headings import Heading
from datasets.tables.options import TableOptions

_LETTERED = re.compile(r"(.+?)[ _.-]+(?:rep(?:licate)?[ _]?|reading[ _]?)?([a-z])|(.+?) ?\(([a-z])\)", re.I)
# Chlorophyll b is another substance, and side B another place.
_NOT_READINGS = re.compile(
    r"chl|vit|colou?r|\b(cie ?|hunter ?)?lab\b|cie|hunter|peel|skin|flesh|side|view", re.I
)


def _are_alike(grid: Grid, one: int, other: int) -> bool:
    """Whether two columns mostly hold numbers within a quarter of each other, or the same classes."""
    cells = ((row.cells[one], row.cells[other]) for row in grid.rows[:200])
    pairs = [pair for pair in cells if not any(is_missing(cell, among_numbers=True) for cell in pair)]
    numbers = [(a, b) for x, y in pairs if (a := number(x)) is not None and (b := number(y)) is not None]
    if len(numbers) * 2 > len(pairs):
        return median(abs(a - b) / (max(abs(a), abs(b)) or 1) for a, b in numbers) <= 0.25
    return sum(fold(x) == fold(y) for x, y in pairs) * 2 > len(pairs)


def spread_headings(grid: Grid, options: TableOptions) -> None:
    """A blank heading takes the one to its left, if that is merged across it or stands over like values."""
    headed = 0
    for at in range(1, len(grid.headings)):
        if grid.headings[at] or grid.positions[at] - grid.positions[headed] != at - headed:
            headed = at
            continue
        text, choice = (
            grid.headings[headed],
            options.choice_for(grid.positions[headed], grid.headings[headed]),
        )
        name = Heading.read(text).name
        if not text or words.code_rank(text) is not None or words.role_of(text):
            continue
        if (choice and choice.role != "attribute") or words.replicate_in(name) or words.summary_in(name):
            continue
        if grid.positions[at] in grid.merged or _are_alike(grid, headed, at):
            grid.headings[at] = text
            note = f"The blank headings after {text} were taken for more readings of it."
            grid.notes += [] if note in grid.notes else [note]


def lettered_readings(
    grid: Grid, headings: dict[int, Heading], known_names: frozenset[str]
) -> dict[int, Heading]:
    """The attribute of each column, by index, that is one of the readings A, B, C."""
    groups: dict[str, list[tuple[int, str, Heading]]] = defaultdict(list)
    for at, heading in headings.items():
        found = _LETTERED.fullmatch(heading.name) or _LETTERED.fullmatch(grid.headings[at])
        if found and fold(heading.name) not in known_names - {fold(found[3] or "")}:
            stem = Heading.read(found[1] or found[3])
            stem = replace(stem, unit=stem.unit or (heading.unit if found[1] else ""))
            groups[fold(stem.name)].append((at, (found[2] or found[4]).lower(), stem))
    readings: dict[int, Heading] = {}
    for key, members in groups.items():
        (first, _, stem), letters = members[0], "".join(letter for _, letter, _ in members)
        if len(members) < 2 or not ascii_lowercase.startswith(letters) or _NOT_READINGS.search(stem.name):
            continue
        is_measured = key in known_names or words.MEASURED.fullmatch(stem.name)
        if is_measured or all(_are_alike(grid, first, at) for at, _, _ in members[1:]):
            readings |= {at: replace(own, name=stem.name) for at, _, own in members}
            listed = ", ".join(grid.headings[at] for at, _, _ in members)
            grid.notes.append(f"{listed} were taken for readings of {stem.name}.")
    return readings
