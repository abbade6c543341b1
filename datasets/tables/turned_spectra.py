"""Turns a sheet whose wavelengths run down, with a spectrum in each column."""

import re
from itertools import zip_longest
from pathlib import PurePosixPath

from datasets.problems import InputError
from datasets.tables import headings as words
from datasets.tables.bands import Bands, find_bands, unit_in
from datasets.tables.cells import clean, fold, is_missing
from datasets.tables.layout import Layout, cleaned, is_heading_word
from datasets.tables.options import TableOptions
from datasets.tables.sheets import Line, Sheet

_QUANTITY = re.compile(r"absorb|reflectance|transmi|吸光度|反射率|透过率", re.I)
_RAW_SIGNAL = re.compile(r"(dark|white|ref(erence)?|sample|scope)( signal| counts?)?( ?[(\[].*)?", re.I)
_ONE_SPECTRUM = re.compile(rf"(({_QUANTITY.pattern})[a-z]*|intensity|counts|value|y|)( ?[(\[].*)?", re.I)


def is_counted_before_wavelengths(head: list[Line]) -> bool:
    """`Band, Wavelength, ...`, with both running down."""
    pairs = [[clean(cell) for cell in cells[:2]] for _, cells in head if len(cells) > 2]
    counter, bands = (find_bands([pair[at] for pair in pairs]) for at in (0, 1))
    named = any(words.names_wavelengths(pair[1]) for pair in pairs)
    return bool(named and counter and counter.are_counted and bands and not bands.are_counted)


def top_of_wavelength_column(head: list[Line]) -> int | None:
    """Where the first column starts to list wavelengths, if it does."""
    firsts = [clean(cells[0]) for _, cells in head]
    bands = find_bands(firsts)
    if bands is None:
        return None
    top = bands.columns[0]
    above = [cleaned(line) for line in head[:top] if len(line[1]) * 2 > len(head[top][1])]
    across = next(filter(None, map(find_bands, above)), None)
    if any(words.names_wavelengths(cells[0]) for cells in above):
        return None if across and not across.are_counted and len(across.columns) > len(head) else top
    if (
        bands.are_counted
        or (across and not across.are_counted)
        or (not above and find_bands(cleaned(head[0])))
    ):
        return None
    if above and (above[-1][0] or any(words.code_rank(cell) is not None for cell in above[-1])):
        return top if bands.unit else None
    return top if len(bands.columns) > 9 and not across else None


def running_down(sheet: Sheet, above: list[Line], lines: list[Line], options: TableOptions) -> Layout:
    width = max(at for at, cell in enumerate(lines[0][1]) if cell.strip()) + 1
    rows = [
        cells for cells in map(cleaned, above) if sum(map(bool, cells)) >= max(width - 1, 2 - (not cells[0]))
    ]
    starts = [at for at, cells in enumerate(rows) if is_heading_word(cells[0]) and not cells[0].endswith(":")]
    corner = " ".join(rows[at][0] for at in starts if len(rows[at][0]) < 24 or at == starts[-1])
    # Of several rows that could name the columns, a title such as `Start wavelength` comes first.
    starts = [at for at in starts if not re.fullmatch(r"[(\[].*[)\]]|nm", rows[at][0])] or starts
    names = rows[starts[-1]] if starts else []
    names = [*names, *[""] * width][:width]
    facts = [cells for cells in rows[starts[-1] + 1 :] if not is_heading_word(cells[0])] if starts else []

    measured = [at for at in range(1, width) if _QUANTITY.search(names[at])]
    choices = {at: choice.role for at in range(1, width) if (choice := options.choice_for(at, names[at]))}
    kept = [at for at, role in choices.items() if role == "spectrum"]
    if not kept and any(
        _RAW_SIGNAL.fullmatch(name) and not re.fullmatch("sample", name, re.I) for name in names[1:]
    ):
        kept = measured if len(measured) == 1 else []
        if not kept:
            raise InputError(
                "column_needed",
                f"{sheet.name} has the columns {', '.join(names[1:])}. Say which holds the spectrum, as in "
                f'`columns` {{"{names[-1]}": "spectrum"}}.',
            )
    notes = (
        [f"The spectrum is the column {names[kept[0]]}; the others were skipped."] if len(kept) == 1 else []
    )
    single = len(kept) == 1 or (width == 2 and bool(_ONE_SPECTRUM.fullmatch(names[1])))
    again = [at for at in range(1, width) if names[0] and fold(names[at]) == fold(names[0])]
    if any(cells[at : at + 1] != cells[:1] for at in again for _, cells in lines):
        raise InputError(
            "different_tables", f"{sheet.name} has columns of different wavelengths. Send them one by one."
        )
    kept = kept or [at for at in range(1, width) if choices.get(at) != "ignore" and at not in again]
    if single:
        names[kept[0]] = PurePosixPath(sheet.file).stem
        notes.append("A file with one spectrum gives its name to the sample.")

    body = facts + [cells for _, cells in lines if not all(is_missing(cell.strip()) for cell in cells[1:])]
    columns = list(zip_longest(*body, fillvalue=""))
    headings = ["sample" if any(names[1:]) else "", *map(clean, columns[0])] if columns else []
    bands = find_bands(headings)
    if bands is None or not kept:
        raise InputError("no_spectra", f"{sheet.name} lists wavelengths, but no values beside them.")
    bands = Bands(bands.columns, bands.values, bands.unit or unit_in(corner), bands.prefix)
    samples = ((at + 1, [names[at], *columns[at]]) for at in kept)
    return Layout(headings, samples, bands, turned=True, codes_guessed=single, notes=notes)
