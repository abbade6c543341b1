"""A fruit that a person drew."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from datasets.fruit import Fruit, fruit_from_mask
from datasets.limits import MAX_POLYGON_POINTS, MAX_SIDE
from datasets.problems import InputError


def fruit_from_polygon(position: int, points: Sequence[Sequence[float]], height: int, width: int) -> Fruit:
    """`points` are (x, y) in the scan's pixels, from its top left. What lies outside the scan is cut off."""
    try:
        corners = np.array(points, np.float64)
    except (TypeError, ValueError, OverflowError):
        corners = np.empty(0)
    is_list_of_pairs = corners.shape[1:] == (2,) and 3 <= len(corners) <= MAX_POLYGON_POINTS
    if not is_list_of_pairs or not (np.abs(corners) <= 2 * MAX_SIDE).all():
        raise InputError(
            "bad_outline",
            f"An outline is a list of 3 to {MAX_POLYGON_POINTS:,} points, each [x, y] in pixels.",
        )
    left, top = (int(edge) for edge in np.clip(corners.min(axis=0), 0, (width, height)))
    right, bottom = (int(edge) for edge in np.clip(corners.max(axis=0) + 1, 0, (width, height)))
    image = Image.new("1", (right - left, bottom - top))
    ImageDraw.Draw(image).polygon((corners - (left, top)).ravel().tolist(), fill=1)
    if np.linalg.matrix_rank(corners - corners[0]) < 2 or not image.getbbox():
        raise InputError("bad_outline", f"The outline encloses no pixel of the {width} × {height} scan.")
    return fruit_from_mask(position, np.asarray(image.convert("L")) > 0, top, left)
