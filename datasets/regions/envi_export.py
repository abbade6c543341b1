"""ENVI's export of regions as text: `;` lines that describe them, then one line for each pixel."""

import re
from array import array
from dataclasses import dataclass

import numpy as np

from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.regions.colours import Colour, spelled_colour
from datasets.regions.mask import MAX_MARKS, Mark, Mask, require_size
from datasets.tables.sheets import text_lines

_FIELD = re.compile(r"[;,\s]*(ROI name|ROI rgb value|ROI npts|File Dimensions?)\s*:\s*(.*)", re.I)
_HEADING = re.compile(r"\b(?:(?:File|Map) [XY]|\w+)\b", re.I)
_SEPARATOR = re.compile(r"[\s,;]+")


@dataclass
class _Described:
    name: str
    colour: Colour | None = None
    count: int | None = None


def read_export(file: NamedFile, height: int, width: int) -> Mask:
    require_size(file.name, (height, width), height, width)
    regions: list[_Described] = []
    columns: tuple[int, int] | None = None
    points = array("i")
    for number, raw in enumerate(text_lines(file, None), 1):
        line = raw.replace('"', "").strip().strip(",\t\x1a").rstrip("; ")  # as a spreadsheet pads and quotes
        if field := _FIELD.match(line):
            _describe(
                file.name, field[1].lower(), re.split(r"[;\t]", field[2].strip())[0], regions, height, width
            )
        elif re.match(r"[^-0-9]", line):
            columns = _columns(line) or columns
        elif line:
            points.extend(_point(file.name, number, line, columns))
    announced = [region.count or 0 for region in regions]
    if not regions or None in (region.count for region in regions) or 2 * sum(announced) != len(points):
        raise InputError(
            "unreadable_file",
            f"{file.name} announces {sum(announced)} points in {len(regions)} regions and holds "
            f"{len(points) // 2}. Export it again.",
        )
    x, y = np.array(points).reshape(-1, 2).T - 1
    if (outside := (x < 0) | (y < 0) | (x >= width) | (y >= height)).any():
        raise InputError(
            "wrong_mask_size",
            f"{file.name} has a point at X {x[outside][0] + 1}, Y {y[outside][0] + 1}, but the scan's pixels "
            f"run from 1 to {width} across and 1 to {height} down. Check that the export is this scan's.",
        )
    places = {Mark(is_blank=True): 0}
    own = [places.setdefault(Mark(None, one.colour, one.name), len(places)) for one in regions]
    if len(places) > MAX_MARKS:
        raise InputError("too_large", f"{file.name} has over {MAX_MARKS} regions. Merge them by class.")
    index = np.zeros((height, width), np.uint8)
    index[y, x] = np.repeat(own, announced)
    return Mask(file.name, index, list(places))


def _describe(name: str, field: str, text: str, regions: list[_Described], height: int, width: int) -> None:
    numbers = [int(part) for part in re.findall(r"\d{1,9}", text)]
    if field == "roi name":
        regions.append(_Described(text or f"ROI #{len(regions) + 1}"))
    elif field.startswith("file") and len(numbers) >= 2:
        require_size(f"The image of {name}", (numbers[1], numbers[0]), height, width)
    elif field == "roi npts" and regions and numbers:
        regions[-1].count = int("".join(map(str, re.findall(r"\d", text)[:9])))
    elif field == "roi rgb value" and regions:
        regions[-1].colour = spelled_colour(",".join(map(str, numbers)))


def _columns(line: str) -> tuple[int, int] | None:
    """Where X and Y stand, if this line names the columns."""
    headings = [heading.lower() for heading in _HEADING.findall(line)]
    for x, y in (("file x", "file y"), ("x", "y")):
        if x in headings and y in headings and "=" not in line:
            return headings.index(x), headings.index(y)
    return None


def _point(name: str, number: int, line: str, columns: tuple[int, int] | None) -> list[int]:
    if columns is None:
        raise InputError(
            "unreadable_file", f"{name} has no columns X and Y. Export it again with each point's location."
        )
    parts = _SEPARATOR.split(line, max(columns) + 1)
    cells = [parts[at] if at < len(parts) else "" for at in columns]
    if not all(re.fullmatch(r"-?[0-9]{1,9}(\.0*)?", cell) for cell in cells):
        raise InputError(
            "unreadable_file", f"Line {number} of {name} has no whole numbers for X and Y. Export it again."
        )
    return [int(float(cell)) for cell in cells]
