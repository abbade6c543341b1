"""Numbers fruit as a person reads a tray: row by row, from the left."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from datasets.fruit import Fruit
from datasets.scan_settings import TrayGrid

_MOST_SKEW = math.radians(20)
_SAME_ROW = 0.5  # of a fruit's height
_CLEARLY_BETTER = 0.2  # of the distance between cups


def numbered(fruit: Sequence[Fruit], grid: TrayGrid | None, height: int, width: int) -> list[Fruit]:
    if not fruit:
        return []
    numbers = cup_numbers(fruit, grid, height, width) if grid else None
    if numbers is None:
        down, across = _straightened(fruit, height, width)
        rows = _lanes(down, _SAME_ROW * float(np.median([one.box.height for one in fruit])))
        numbers = np.argsort(np.lexsort((across, rows))) + 1
    placed = [replace(one, position=int(number)) for one, number in zip(fruit, numbers, strict=True)]
    return sorted(placed, key=lambda one: one.position)


def cup_numbers(fruit: Sequence[Fruit], grid: TrayGrid, height: int, width: int) -> NDArray[np.intp] | None:
    """Each fruit's cup, from 1, or None where the fruit do not sit in such a grid beyond doubt."""
    down, across = _straightened(fruit, height, width)
    rows = _cups_along(down, float(np.median([one.box.height for one in fruit])), grid.rows, height)
    columns = _cups_along(across, float(np.median([one.box.width for one in fruit])), grid.columns, width)
    if rows is None or columns is None:
        return None
    numbers = rows * grid.columns + columns + 1
    return numbers if len(set(numbers)) == len(fruit) else None


def _straightened(fruit: Sequence[Fruit], height: int, width: int) -> tuple[NDArray[np.float64], ...]:
    """Centres, down and across from the middle of the frame, with the tray's skew taken out."""
    centres = np.array(
        [complex(one.box.left + one.box.width / 2, one.box.top + one.box.height / 2) for one in fruit]
    ) - complex(width / 2, height / 2)
    steps = centres[None, :] - centres[:, None]
    skews = []
    for direction in (1, 1j):  # to the nearest neighbour on the right, and below
        angles = np.angle(steps / direction)
        distance = np.where((np.abs(angles) < _MOST_SKEW) & (steps != 0), np.abs(steps), np.inf)
        has_one = np.isfinite(distance.min(axis=1))
        skews += list(angles[np.arange(len(fruit)), distance.argmin(axis=1)][has_one])
    # One pair on a slant shows no tray: it may as well be two rows.
    skew = np.median(skews) if len(skews) > 1 else 0.0
    turned = centres * np.exp(-1j * skew)
    return turned.imag, turned.real


def _lanes(places: NDArray[np.float64], gap: float) -> NDArray[np.intp]:
    """Groups places into rows or columns. Scattered fruit leave no gaps, so a lane's spread is bounded."""
    lanes = np.zeros(len(places), np.intp)
    order = np.argsort(places)
    lane, first, previous = 0, places[order[0]], places[order[0]]
    for index in order:
        if places[index] - previous > gap or places[index] - first > 2 * gap:
            lane, first = lane + 1, places[index]
        lanes[index], previous = lane, places[index]
    return lanes


def _cups_along(places: NDArray[np.float64], size: float, cups: int, frame: int) -> NDArray[np.intp] | None:
    """Each fruit's row, or column. Where a whole one is empty, the tray is taken to lie mid-frame."""
    if cups == 1:
        return np.zeros(len(places), np.intp)
    lanes = _lanes(places, _SAME_ROW * size)
    middles = np.bincount(lanes, places) / np.bincount(lanes)
    if len(middles) >= cups:
        return lanes if len(middles) == cups else None
    span = middles[-1] - middles[0]
    pitches = [span / steps for steps in range(len(middles) - 1, cups)] if span else [frame / cups]
    fits = []
    for pitch in pitches:
        exact = (middles - middles[0]) / pitch
        steps = np.round(exact).astype(np.intp)
        if (
            len(set(steps)) < len(steps)
            or np.abs(exact - steps).max() > 0.25
            or (span and pitch < 0.8 * size)
        ):
            continue
        for first in range(cups - steps[-1]):
            off_centre = abs(middles[0] + ((cups - 1) / 2 - first) * pitch)
            if off_centre + (cups - 1) / 2 * pitch <= frame / 2:
                # Of two lattices that are both centred, the one that fills the frame is the tray.
                fits.append(
                    (off_centre / pitch + 0.5 * abs(1 - cups * pitch / frame), (steps + first).tolist())
                )
    fits.sort()
    if not fits or (len(fits) > 1 and fits[1][0] - fits[0][0] < _CLEARLY_BETTER):
        return None
    return np.array(fits[0][1], np.intp)[lanes]
