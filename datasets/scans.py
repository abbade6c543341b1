"""A capture opened for reading. Values are calibrated only where, and when, they are asked for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from datasets.calibration.choice import Calibration, calibrate
from datasets.calibration.usable import usable_pixels
from datasets.captures import Capture
from datasets.cube import Cube
from datasets.fruit import Crop, Fruit
from datasets.preview import render_preview
from datasets.problems import InputError
from datasets.readers import open_cube
from datasets.scan_settings import ScanSettings
from datasets.sketch import Sketch, draw_sketch

_BLOCK_VALUES = 2**22


@dataclass(frozen=True, eq=False)
class Measurement:
    mean_spectrum: NDArray[np.float32]
    saturated: float  # share of the fruit's pixels
    missing: float


class Scan:
    def __init__(self, name: str, cube: Cube, calibration: Calibration, settings: ScanSettings) -> None:
        self.name = name
        self.cube = cube
        self.calibration = calibration
        self.settings = settings
        self.height, self.width, self.bands = cube.height, cube.width, cube.bands
        self.wavelengths_nm = cube.wavelengths_nm
        self.units = calibration.units
        self.checks = calibration.checks
        self.notes = [*cube.notes, *calibration.notes]

    @cached_property
    def sketch(self) -> Sketch:
        return draw_sketch(self.calibration.correction)

    def crop(self, fruit: Fruit) -> Crop:
        self._require_inside(fruit)
        usable = usable_pixels(self.calibration, self.settings, fruit).usable
        values = self.calibration.correction.read(fruit.box.rows, fruit.box.columns)
        return Crop(values, fruit.mask, usable, self.wavelengths_nm, self.units)

    def mean_spectrum(self, fruit: Fruit) -> NDArray[np.float32]:
        """The same as the crop's, in flat memory however large the fruit is."""
        return self.measure(fruit).mean_spectrum

    def measure(self, fruit: Fruit) -> Measurement:
        self._require_inside(fruit)
        pixels = usable_pixels(self.calibration, self.settings, fruit)
        total = np.zeros(self.bands)
        for lines, place in self.cube.blocks(fruit.box.rows, fruit.box.width * self.bands, _BLOCK_VALUES):
            values = self.calibration.correction.read(lines, fruit.box.columns)
            by_line = pixels.usable[place, None, :].astype(np.float32) @ values
            total += by_line.sum(axis=(0, 1), dtype=np.float64)
        mean = (total / np.count_nonzero(pixels.usable)).astype(np.float32)
        return Measurement(mean, pixels.saturated, pixels.missing)

    def preview(self, longest: int = 1024) -> NDArray[np.uint8]:
        """Height × width × RGB: true colour where the wavelengths allow, else false. Never enlarged."""
        return render_preview(self.calibration.correction, longest)

    def _require_inside(self, fruit: Fruit) -> None:
        box = fruit.box
        inside = (
            min(box.top, box.left) >= 0 and box.rows.stop <= self.height and box.columns.stop <= self.width
        )
        if not inside or not fruit.mask.any():
            raise InputError(
                "bad_outline", f"Fruit {fruit.position} is empty or lies outside {self.name}. Draw it again."
            )


def open_scan(capture: Capture, settings: ScanSettings | None = None) -> Scan:
    settings = settings or ScanSettings()
    cube = open_cube(capture.scan, settings)
    return Scan(capture.name, cube, calibrate(cube, capture, settings), settings)
