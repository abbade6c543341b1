"""Finds the fruit in a scan. OpenCV is imported only by `find_fruit`, so the web process can redraw one."""

from dataclasses import replace
from typing import TYPE_CHECKING

from datasets.fruit import Fruit
from datasets.parallel import without_blas_threads
from datasets.segmentation.polygon import fruit_from_polygon

if TYPE_CHECKING:
    from datasets.scans import Scan

__all__ = ["find_fruit", "fruit_from_polygon"]


def find_fruit(scan: "Scan") -> list[Fruit]:
    """In reading order. With a tray grid, each position is the number of the fruit's cup. A photo has
    exactly one, unless the settings say that photos show trays."""
    from datasets.photos.outline import lone_fruit, whole_frame
    from datasets.segmentation.pipeline import segment

    method = scan.settings.segmentation.method
    if scan.is_one_fruit and method in ("auto", "whole_frame"):
        return [lone_fruit(scan) if method == "auto" else whole_frame(scan)]
    with without_blas_threads():
        found = segment(scan)
    if scan.is_one_fruit:
        return [replace(max(found or [whole_frame(scan)], key=lambda one: one.mask.sum()), position=1)]
    return found
