"""What a person should know about a scan before the fruit is cut."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from datasets.fruit import Fruit
from datasets.parallel import one_to_a_core
from datasets.problems import Check
from datasets.scans import Measurement, Scan
from datasets.segmentation import find_fruit
from datasets.segmentation.order import cup_numbers

_MOST_SATURATED = 0.05  # share of a fruit; glare stays below it
_MOST_MISSING = 0.2
_PLAUSIBLE_REFLECTANCE = (-0.05, 1.2)
_DARKEST_FRUIT = 0.02  # in its brightest band
_CUT_CHORD = 0.4  # the share of a fruit's breadth that lies along the edge
_HEAP = 1.7  # times the usual area
_FILLS_THE_FRAME = 0.8  # of both its sides


@dataclass(frozen=True, eq=False)
class Survey:
    fruit: list[Fruit]
    mean_spectra: list[NDArray[np.float32]]
    checks: list[Check]


def survey(
    scan: Scan, fruit: Sequence[Fruit] | None = None, *, expected_wavelengths_nm: ArrayLike | None = None
) -> Survey:
    """Finds the fruit, unless they are given, then measures and checks them in flat memory."""
    fruit = find_fruit(scan) if fruit is None else list(fruit)
    measured = one_to_a_core(scan.measure, fruit)
    checks = list(scan.checks)
    if scan.modality == "cube":
        checks += _wavelength_checks(scan, expected_wavelengths_nm)
    if not scan.is_one_fruit:
        checks += _fruit_checks(scan, fruit, measured)
    return Survey(fruit, [one.mean_spectrum for one in measured], checks)


def no_fruit(scan: Scan) -> Check:
    return Check(
        "no_fruit",
        f"No fruit was found in {scan.name}. If there is some, draw it, choose another segmentation, or "
        "for very small fruit lower the segmentation's min_area.",
    )


def _fruit_checks(scan: Scan, fruit: list[Fruit], measured: list[Measurement]) -> Iterator[Check]:
    if not fruit:
        yield no_fruit(scan)
        return
    for code, failed, detail in (
        (
            "saturation",
            [one.saturated > _MOST_SATURATED for one in measured],
            f"up to {max(one.saturated for one in measured):.0%} of the pixels are saturated. Shorten the "
            "exposure and scan again.",
        ),
        (
            "missing_values",
            [one.missing > _MOST_MISSING for one in measured],
            f"up to {max(one.missing for one in measured):.0%} of the pixels have no measurement. Check that "
            "the white reference covers the whole width and that no lines were dropped, and scan again.",
        ),
        (
            "implausible_reflectance",
            [scan.units == "reflectance" and _is_implausible(one.mean_spectrum) for one in measured],
            "the reflectance is above the white's, below zero or nearly black. Check that the references "
            "belong to this scan, and that lamp and exposure did not change.",
        ),
        (
            "cut_by_edge",
            [_is_cut(scan, one) for one in fruit],
            "the edge of the scan cuts off a part. Move the fruit into view and scan again.",
        ),
        (
            "fruit_not_parted",
            _heaps(fruit),
            "the outline seems to hold several fruit. Lay them apart and scan again, or draw each one.",
        ),
    ):
        if numbers := [str(one.position) for one, fails in zip(fruit, failed, strict=True) if fails]:
            yield Check(
                code, f"Fruit {', '.join(numbers[:20])}{', ...' if len(numbers) > 20 else ''}: {detail}"
            )
    grid = scan.settings.tray_grid
    if grid and cup_numbers(fruit, grid, scan.height, scan.width) is None:
        yield Check(
            "tray_grid_mismatch",
            f"The {len(fruit)} fruit cannot be placed with certainty in {grid.rows} rows of {grid.columns} "
            "cups, so they are numbered in reading order. Check tray_grid, and each fruit's name.",
        )


def _is_implausible(spectrum: NDArray[np.float32]) -> bool:
    low, high = _PLAUSIBLE_REFLECTANCE
    return bool(np.mean((spectrum < low) | (spectrum > high)) > 0.1 or spectrum.max() < _DARKEST_FRUIT)


def _heaps(fruit: list[Fruit]) -> list[bool]:
    """Far larger than the rest, and with the dents that are left where fruit meet."""
    from datasets.segmentation.shapes import Blob  # brings OpenCV

    blobs = [Blob(0, 0, one.mask) for one in fruit]
    usual = np.median([blob.area for blob in blobs])
    return [bool(blob.area > _HEAP * usual) and len(blob.dents(0.17)) >= 2 for blob in blobs]


def _is_cut(scan: Scan, fruit: Fruit) -> bool:
    box, mask = fruit.box, fruit.mask
    if box.height >= _FILLS_THE_FRAME * scan.height and box.width >= _FILLS_THE_FRAME * scan.width:
        return False
    edges = (
        (box.top == 0, mask[0]),
        (box.rows.stop == scan.height, mask[-1]),
        (box.left == 0, mask[:, 0]),
        (box.columns.stop == scan.width, mask[:, -1]),
    )
    breadth = min(box.height, box.width)
    return any(touches and chord.sum() > _CUT_CHORD * breadth for touches, chord in edges)


def _wavelength_checks(scan: Scan, expected_nm: ArrayLike | None) -> Iterator[Check]:
    expected_nm = scan.settings.wavelengths_nm if expected_nm is None else expected_nm
    if expected_nm is None:
        return
    own, expected = scan.wavelengths_nm, np.sort(np.asarray(expected_nm, np.float64))
    tolerance = 0.25 * float(np.median(np.diff(expected))) if len(expected) > 1 else 1.0
    stored = scan.cube.stored_wavelengths_nm
    for candidate in (own, None if stored is None else np.sort(stored)):
        if candidate is None or len(candidate) != len(expected):
            continue
        if np.abs(candidate - expected).max() <= min(tolerance, 2.0):
            return
    found = "of unknown wavelength" if own is None else f"from {own[0]:g} to {own[-1]:g} nm"
    yield Check(
        "wavelengths_differ",
        f"{scan.name} has {scan.bands} bands {found}, unlike the dataset's {len(expected)} wavelengths from "
        f"{expected[0]:g} to {expected[-1]:g} nm. Check the camera and its binning.",
    )
