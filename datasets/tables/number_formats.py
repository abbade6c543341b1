"""What a workbook shows for a number, where that changes its meaning: 007 for 7, or 15% for 0.15."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import xlrd

from datasets.tables.cells import Formatted, number_text

Place = tuple[int, int]  # row and column, from 0

_BUILT_IN = {"2": "0.00", "9": "0%", "10": "0.00%", "11": "0.00E+00", "48": "##0.0E+0"}
_LITERAL = r'(?:"[^"]*"|\\.|[-/ ])'
_DIGITS = re.compile(rf"((?:{_LITERAL}|0)*0)(?:\.(0{{1,3}}))?({_LITERAL}*)")
_PERCENT = re.compile(r"[#0.,]+\\? ?%")
_SCIENTIFIC = re.compile(r"[#0.]+E\+0+")


def matters(form: str) -> bool:
    return form != "0" and any(pattern.fullmatch(form) for pattern in (_DIGITS, _PERCENT, _SCIENTIFIC))


def formatted(value: float, form: str) -> Formatted:
    text = number_text(value)
    if _PERCENT.fullmatch(form):
        return Formatted(text, f"{value * 100:.15g}%")
    found = _DIGITS.fullmatch(form)
    if not found:  # as Excel shows a typed 1E3
        return Formatted(text, None)
    whole, _, fraction = text.partition(".")
    if not (whole + fraction).isdecimal():
        return Formatted(text, text)
    parts = re.findall(rf"{_LITERAL}|0", found[1])
    digits = whole.zfill(parts.count("0"))
    spare = len(digits) - parts.count("0")  # these go where the first digit does
    places = iter([digits[: spare + 1], *digits[spare + 1 :]])
    shown = "".join(next(places) if part == "0" else part for part in parts)
    shown += (f".{fraction.ljust(len(found[2] or ''), '0')}" if fraction else "") + found[3]
    return Formatted(text, re.sub(r'["\\]', "", shown).strip())


def xlsx_styles(archive: zipfile.ZipFile) -> dict[bytes, str]:
    """The formats that matter, by the number of their style."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    own = {one.attrib["numFmtId"]: one.attrib["formatCode"] for one in styles.iterfind("{*}numFmts/*")}
    forms = _BUILT_IN | own
    used = (forms.get(style.get("numFmtId", ""), "0") for style in styles.iterfind("{*}cellXfs/*"))
    return {b"%d" % at: first for at, form in enumerate(used) if matters(first := form.split(";")[0])}


def xls_cells(path: Path) -> Iterator[tuple[str, dict[Place, str], dict[Place, str]]]:
    """Each sheet's title, its errors, and its formats that matter."""
    with xlrd.open_workbook(
        path, logfile=io.StringIO(), formatting_info=True, ignore_workbook_corruption=True, ragged_rows=True
    ) as book:
        forms = [book.format_map[style.format_key].format_str or "0" for style in book.xf_list]
        styles = {at: first for at, form in enumerate(forms) if matters(first := form.split(";")[0])}
        for sheet in book.sheets():
            errors, formats = {}, {}
            for down, row in enumerate(sheet.get_rows()):
                for across, cell in enumerate(row):
                    if cell.ctype == xlrd.XL_CELL_ERROR:
                        errors[down, across] = xlrd.error_text_from_code[cell.value]
                    elif cell.ctype == xlrd.XL_CELL_NUMBER and cell.xf_index in styles:
                        formats[down, across] = styles[cell.xf_index]
            yield sheet.name, errors, formats
