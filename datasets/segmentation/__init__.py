"""Finds the fruit in a scan. OpenCV is imported only by `find_fruit`, so the web process can redraw one."""

from typing import TYPE_CHECKING

from datasets.fruit import Fruit
from datasets.parallel import without_blas_threads
from datasets.segmentation.polygon import fruit_from_polygon

if TYPE_CHECKING:
    from datasets.scans import Scan

__all__ = ["find_fruit", "fruit_from_polygon"]


def find_fruit(scan: "Scan") -> list[Fruit]:
    """In reading order. With a tray grid, each position is the number of the fruit's cup."""
    from datasets.segmentation.pipeline import segment

    with without_blas_threads():
        return segment(scan)
