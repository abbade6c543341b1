"""A capture opened for reading. Values are calibrated only where, and when, they are asked for."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from datasets.calibration.choice import Calibration, calibrate
from datasets.calibration.usable import UsablePixels, usable_pixels
from datasets.captures import Capture
from datasets.cube import ALL, Bands, Cube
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
        self._judged: WeakKeyDictionary[Fruit, UsablePixels] = WeakKeyDictionary()

    @cached_property
    def sketch(self) -> Sketch:
        return draw_sketch(self.calibration.correction)

    def crop(self, fruit: Fruit) -> Crop:
        return _StoredCrop(self, fruit, self._usable(fruit).usable)

    def mean_spectrum(self, fruit: Fruit) -> NDArray[np.float32]:
        """The same as the crop's, in flat memory however large the fruit is."""
        return self.measure(fruit).mean_spectrum

    def measure(self, fruit: Fruit) -> Measurement:
        pixels = self._usable(fruit)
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

    def _usable(self, fruit: Fruit) -> UsablePixels:
        """Remembered, since a prediction first checks each fruit and then crops it."""
        box = fruit.box
        inside = (
            min(box.top, box.left) >= 0 and box.rows.stop <= self.height and box.columns.stop <= self.width
        )
        if not inside or not fruit.mask.any():
            raise InputError(
                "bad_outline", f"Fruit {fruit.position} is empty or lies outside {self.name}. Draw it again."
            )
        if fruit not in self._judged:
            self._judged[fruit] = usable_pixels(self.calibration, self.settings, fruit)
        return self._judged[fruit]


class _StoredCrop(Crop):
    """Reads its values when asked: a model wants only some bands, and none of the background."""

    def __init__(self, scan: Scan, fruit: Fruit, usable: NDArray[np.bool_]) -> None:
        self._correction, self._box = scan.calibration.correction, fruit.box
        vars(self).update(
            mask=fruit.mask, usable=usable, wavelengths_nm=scan.wavelengths_nm, units=scan.units
        )

    @cached_property
    def values(self) -> NDArray[np.float32]:
        return self._correction.read(self._box.rows, self._box.columns)

    def spectra(self, bands: Bands = ALL) -> NDArray[np.float32]:
        return self._correction.read_under(self.mask, self._box, bands)


def open_scan(capture: Capture, settings: ScanSettings | None = None) -> Scan:
    settings = settings or ScanSettings()
    cube = open_cube(capture.scan, settings)
    return Scan(capture.name, cube, calibrate(cube, capture, settings), settings)
