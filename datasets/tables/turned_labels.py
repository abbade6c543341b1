"""Label sheets whose codes run across, with a row for each attribute."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import zip_longest

from datasets.problems import InputError
from datasets.tables import headings as words
from datasets.tables.cells import clean, fold
from datasets.tables.options import MAX_ATTRIBUTES, TableOptions
from datasets.tables.sheets import Line, Sheet, filled

_CORNER = re.compile(r"|attributes?|traits?|parameters?|variables?")
_CODE = re.compile(r"(?![rd]\d)([a-z]{0,2}|sample|fruit)[ _-]?\d[\d_-]*[a-z]?", re.I)  # R1 is a reading


@dataclass(frozen=True)
class Known:
    """What the dataset holds already."""

    names: frozenset[str] = frozenset()  # of attributes, folded
    is_code: Callable[[str], bool] = lambda _: False

    def is_attribute(self, text: str) -> bool:
        name = words.Heading.read(text).name
        stem = (words.replicate_in(name) or (name,))[0]
        return fold(name) in self.names or words.is_trait(stem) or bool(words.role_of(text))


def row_of_codes(sheet: Sheet, head: list[Line], known: Known, options: TableOptions | None) -> int | None:
    """The number of the row that holds the codes, if they run across. With `options`, the sheet is labels."""
    firsts = [clean(cells[0]) for _, cells in head]
    if options is None and not any(map(known.is_attribute, firsts)):
        return None
    widths = [sum(1 for cell in cells[1:] if cell.strip()) for _, cells in head]
    top = next(at for at, width in enumerate(widths) if width * 2 > max(widths) or not max(widths))
    if words.code_rank(firsts[top]) is None and not _CORNER.fullmatch(fold(firsts[top])):
        return None
    across, down = list(filter(None, map(clean, head[top][1][1:]))), list(filter(None, firsts[top + 1 :]))
    if not across or not down or any(map(known.is_attribute, across)):
        return None
    if sum(map(known.is_attribute, down)) * 4 >= len(down):
        return head[top][0]
    if options is None or any(map(known.is_code, down)):
        return None
    are_words = all(len(text) > 1 and not any(map(str.isdigit, text)) for text in down)
    if are_words and sum(map(known.is_code, across)) * 2 > len(across):
        return head[top][0]
    if (
        are_words
        and len(across) > max(2, len(down))
        and all(map(_CODE.fullmatch, across))
        and not options.columns
    ):
        raise InputError(
            "codes_across",
            f"In {sheet.name}, the codes seem to run across row {head[top][0]}: {', '.join(across[:3])}. "
            "Transpose the sheet, so that each sample has a row. If the samples really are "
            f"{down[0][:40]} and so on, name the attribute in each heading, as in Brix 1.",
        )
    return None


def turned(sheet: Sheet, top: int) -> Sheet:
    """A line's number is then that of a column."""
    rows: list[list[str]] = []
    for number, cells in sheet.lines():
        rows += [cells] if number >= top else []
        if len(rows) > MAX_ATTRIBUTES:
            raise InputError("too_large", f"{sheet.name} has codes across, and over {MAX_ATTRIBUTES} rows.")
    rows[0] = ["sample", *rows[0][1:]]
    return replace(sheet, lines=lambda: filled(map(list, zip_longest(*rows, fillvalue=""))), merged=set())
