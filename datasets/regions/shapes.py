"""Regions that a person drew: polygons and brush strokes. Points are (x, y), a pixel's column and row."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from datasets.problems import InputError
from datasets.regions.area import Area, area_of
from datasets.segmentation.polygon import fruit_from_polygon

Points = Sequence[Sequence[float]]


def polygon_area(points: Points, height: int, width: int) -> Area:
    """The pixels on its edge belong to it."""
    drawn = fruit_from_polygon(0, points, height, width)
    return Area(drawn.box, drawn.mask)


def stroke_area(points: Points, diameter: int, height: int, width: int) -> Area:
    """What a round brush covers on its way through the points."""
    path = np.round(points).astype(np.int64)
    left, top = np.clip(path.min(axis=0) - diameter, 0, (width, height)).tolist()
    right, bottom = np.clip(path.max(axis=0) + diameter, 0, (width, height)).tolist()
    image = Image.new("1", (right - left, bottom - top))
    draw, placed = ImageDraw.Draw(image), (path - (left, top)).tolist()
    draw.line([part for point in placed for part in point], fill=1, width=diameter)
    draw.point([part for point in placed for part in point], fill=1)
    for x, y in placed:
        corner = x - diameter // 2, y - diameter // 2
        draw.ellipse((*corner, corner[0] + diameter - 1, corner[1] + diameter - 1), fill=1)
    if not image.getbbox() or (area := area_of(np.asarray(image.convert("L")) > 0, top, left)) is None:
        raise InputError("bad_outline", f"The stroke covers no pixel of the {width} × {height} scan.")
    return area
