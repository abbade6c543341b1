"""A sheet as headings over lines, whichever way it was written."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from datasets.tables import headings as words
from datasets.tables.bands import Bands
from datasets.tables.cells import clean
from datasets.tables.sheets import Line


@dataclass
class Layout:
    headings: list[str]
    lines: Iterator[Line]
    bands: Bands | None = None
    turned: bool = False  # then a line's number is that of a column
    codes_guessed: bool = False
    notes: list[str] = field(default_factory=list)
    merged: set[int] = field(default_factory=set)  # columns whose heading is merged with the one before


def cleaned(line: Line) -> list[str]:
    return [clean(cell) for cell in line[1]]


def is_heading_word(cell: str) -> bool:
    return not cell or words.names_wavelengths(cell) or words.code_rank(cell) is not None
