"""A capture opened for reading. Values are calibrated only where, and when, they are asked for."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from datasets.calibration.choice import Calibration, calibrate
from datasets.calibration.correction import Correction
from datasets.calibration.usable import UsablePixels, usable_pixels
from datasets.captures import Capture
from datasets.cube import ALL, Bands, Cube
from datasets.fruit import Box, Crop, Fruit
from datasets.modality import Modality, modality_in_name
from datasets.photos.photo import Photo, is_photo, photo_in
from datasets.preview import render_preview
from datasets.problems import InputError
from datasets.readers import Description, describe, open_cube
from datasets.readers.stored import StoredCube
from datasets.scan_settings import ScanSettings
from datasets.sketch import Sketch, draw_sketch

_BLOCK_VALUES = 2**19
_COLOUR_SIDE = 128


@dataclass(frozen=True, eq=False)
class Measurement:
    mean_spectrum: NDArray[np.float32]
    saturated: float  # share of the fruit's pixels
    missing: float


class Scan:
    modality: Modality = "cube"
    is_one_fruit = False  # by the dataset's word, whatever it shows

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

    def picture(self, longest: int | None = None, box: Box | None = None) -> NDArray[np.float32]:
        """Height × width × band from 0 to 1, upright: a photo's own values, or a cube's preview colours.
        `box` cuts out a part, and `longest` then shrinks it. Never enlarged."""
        box = box or Box(0, 0, self.height, self.width)
        part = Image.fromarray(self.preview(max(self.height, self.width))[box.rows, box.columns])
        part.thumbnail((longest or part.width, longest or part.height))
        return np.asarray(part, np.float32) / np.float32(255)

    def _usable(self, fruit: Fruit) -> UsablePixels:
        """Remembered, since a prediction first checks each fruit and then crops it."""
        self._require_inside(fruit)
        if fruit not in self._judged:
            self._judged[fruit] = usable_pixels(self.calibration, self.settings, fruit)
        return self._judged[fruit]

    def _require_inside(self, fruit: Fruit) -> None:
        box = fruit.box
        inside = (
            min(box.top, box.left) >= 0 and box.rows.stop <= self.height and box.columns.stop <= self.width
        )
        if not inside or not fruit.mask.any():
            raise InputError(
                "bad_outline", f"Fruit {fruit.position} is empty or lies outside {self.name}. Draw it again."
            )


class PhotoScan(Scan):
    """A photo or an X-ray. It needs no references, and its values run from 0 to 1."""

    def __init__(self, name: str, photo: Photo, settings: ScanSettings) -> None:
        dtype = photo.header.dtype if photo.header.dtype.kind == "u" else np.dtype(np.float32)
        stored = StoredCube(
            name=photo.file.name,
            shape=(photo.height, photo.width, photo.bands),
            dtype=dtype,
            load=photo.stored,
        )
        cube = Cube(stored, None, photo.notes)
        scaling = Correction.scaling(cube, 1 / photo.full_scale)
        super().__init__(name, cube, Calibration(scaling, "counts"), settings)
        self.photo, self.modality, self.is_one_fruit = photo, photo.modality, not settings.photos_show_trays

    def measure(self, fruit: Fruit) -> Measurement:
        """Its mean colour."""
        self._require_inside(fruit)
        values = self.picture(_COLOUR_SIDE, fruit.box)
        mask = np.asarray(Image.fromarray(fruit.mask).resize(values.shape[1::-1]))
        return Measurement((values[mask] if mask.any() else values[0]).mean(axis=0), 0, 0)

    def preview(self, longest: int = 1024) -> NDArray[np.uint8]:
        return self.photo.preview(longest)

    def picture(self, longest: int | None = None, box: Box | None = None) -> NDArray[np.float32]:
        return self.photo.picture(longest, box)

    def _usable(self, fruit: Fruit) -> UsablePixels:
        self._require_inside(fruit)
        return UsablePixels(fruit.mask, 0, 0)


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
    if photo := _photo_of(capture, settings):
        return PhotoScan(capture.name, photo, settings)
    cube = open_cube(capture.scan, settings)
    return Scan(capture.name, cube, calibrate(cube, capture, settings), settings)


def describe_scan(
    capture: Capture, settings: ScanSettings | None = None, *, quickly: bool = False
) -> Description:
    """What a capture holds, without loading a cube's values or, with `quickly`, a large photo's."""
    photo = _photo_of(capture, settings or ScanSettings())
    return photo.describe(quickly=quickly) if photo else describe(capture.scan, settings)


def _photo_of(capture: Capture, settings: ScanSettings) -> Photo | None:
    named = modality_in_name(settings.name_pattern, capture.name)
    modality = capture.modality or (named if named and is_photo(capture.scan) else None)
    return photo_in(capture.scan, modality, settings.saturation_level)
