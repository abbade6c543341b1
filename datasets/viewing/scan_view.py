"""One open scan, and what is remembered of it between a viewer's requests."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from datasets.calibration.usable import saturation_level
from datasets.captures import Capture
from datasets.fruit import Box, Fruit, intersection
from datasets.limits import MIB
from datasets.preview import GAMMA, colour_bands, colour_range
from datasets.problems import InputError
from datasets.scan_settings import ScanSettings
from datasets.scans import PhotoScan, open_scan
from datasets.viewing.components import Components, fit_components
from datasets.viewing.sample import Sample, sample_of_frame, sample_of_fruit
from datasets.viewing.tile import Tile, png_of

_BLOCK_VALUES = 2**20
_MAPPED_BYTES = 16 * MIB
_STRETCH = (0.005, 0.995)  # the quantiles shown as black and white
_COMPONENT_STRETCH = (0.002, 0.999)
_OFF_FRUIT = 20
_SATURATED = (255, 0, 255, 255)
_MOST_OUTLINE_POINTS = 2000


class ScanView:
    def __init__(self, capture: Capture, settings: ScanSettings, fruit: Sequence[Fruit]) -> None:
        self.scan, self.fruit = open_scan(capture, settings), fruit
        self.scan.cube.most_mapped_bytes = _MAPPED_BYTES
        self._correction = self.scan.calibration.correction
        self._components = lru_cache(4)(self._fitted)
        self._scores = lru_cache(16)(self._projected)

    def describe(self) -> dict[str, Any]:
        return {"outlines": {one.position: _outline(one) for one in self.fruit}}

    def spectrum(self, x: int, y: int, side: int) -> list[float]:
        """The mean of a square around the pixel."""
        square = Box(y - side // 2, x - side // 2, side, side)
        if not (box := intersection(square, Box(0, 0, self.scan.height, self.scan.width))):
            raise InputError("outside_scan", f"Column {x}, line {y} lies outside {self.scan.name}.")
        mean = self._correction.read(box.rows, box.columns).mean(axis=(0, 1))
        return [float(f"{value:.5g}") for value in mean]

    def natural(self, tile: Tile) -> bytes:
        """True colour where the wavelengths allow."""
        scan, bands = self.scan, colour_bands(self.scan.bands, self.scan.wavelengths_nm)
        if isinstance(scan, PhotoScan) and scan.photo.header.dtype == np.uint8:
            return png_of(_shades(self._bands(tile, bands), 0, 1))
        some = self._frame.spectra[:, bands]
        if isinstance(scan, PhotoScan):
            return png_of(_shades(self._bands(tile, bands), *np.quantile(some, _STRETCH)))
        return png_of(_shades(self._bands(tile, bands), *colour_range(some), GAMMA))

    def bands(self, tile: Tile, bands: Sequence[int], on_fruit: bool) -> bytes:
        """One band as grey, or three as red, green and blue, each stretched over the fruit or the frame."""
        sample = (on_fruit and self._on_fruit) or self._frame
        low, high = np.quantile(sample.spectra[:, bands], _STRETCH, axis=0)
        return png_of(_shades(self._bands(tile, np.array(bands)), low, high))

    def components(self, tile: Tile, numbers: Sequence[int], by_noise: bool, without_shading: bool) -> bytes:
        return png_of(self._scores(tile, by_noise, without_shading)[..., numbers])

    def saturation(self, tile: Tile) -> bytes:
        """Pixels with any band at the sensor's limit."""
        peaks = self._by_blocks(tile, self._peaks)
        highest = max(float(peaks.max()), self._highest_seen)
        picture = np.zeros((*tile.shape, 4), np.uint8)
        picture[peaks >= saturation_level(self.scan.calibration, self.scan.settings, highest)] = _SATURATED
        return png_of(picture)

    def _peaks(self, rows: slice, columns: slice) -> NDArray[Any]:
        raw, absent = self.scan.cube.fetched(rows, columns), self._correction.dead(rows, columns)
        if (missing := self.scan.cube.missing(raw)) is not None:
            absent = absent | missing
        return (np.where(absent, 0, raw) if absent.any() else raw).max(axis=2)

    @cached_property
    def _highest_seen(self) -> float:
        """A dark tile alone would suggest a sensor of fewer bits."""
        scan = self.scan
        grid = Tile(Box(0, 0, scan.height, scan.width), max(1, round((scan.height * scan.width) ** 0.5 / 32)))
        return float(self._by_blocks(grid, self._peaks).max())

    def _bands(self, tile: Tile, bands: NDArray[np.intp]) -> NDArray[np.float32]:
        if isinstance(self.scan, PhotoScan):  # averaged, since a photo's fine grain would sparkle
            return self.scan.picture(max(tile.shape), tile.box)[..., bands]
        return self._correction.read(_slice(tile.rows), _slice(tile.columns), bands)

    def _by_blocks(self, tile: Tile, read: Callable[[slice, slice], NDArray[Any]]) -> NDArray[Any]:
        blocks = self.scan.cube.blocks(_slice(tile.rows), tile.shape[1] * self.scan.bands, _BLOCK_VALUES)
        return np.concatenate([read(lines, _slice(tile.columns)) for lines, _ in blocks])

    def _fitted(self, by_noise: bool, without_shading: bool) -> tuple[Components, NDArray[Any], NDArray[Any]]:
        sample = self._on_fruit or self._frame
        fitted = fit_components(
            sample.spectra, sample.neighbours, by_noise=by_noise, without_shading=without_shading
        )
        low, high = np.quantile(fitted.of(sample.spectra), _COMPONENT_STRETCH, axis=0)
        return fitted, low, high

    def _projected(self, tile: Tile, by_noise: bool, without_shading: bool) -> NDArray[np.uint8]:
        """The shades of all components at once, so that stepping through them reads nothing again."""
        fitted, low, high = self._components(by_noise, without_shading)
        shades = self._by_blocks(
            tile, lambda rows, columns: _shades(fitted.of(self._correction.read(rows, columns)), low, high)
        )
        if self._on_fruit:
            shades[~self._fruit_mask(tile)] = _OFF_FRUIT
        return shades

    def _fruit_mask(self, tile: Tile) -> NDArray[np.bool_]:
        mask = np.zeros(tile.shape, bool)
        for one in self.fruit:
            if intersection(one.box, tile.box) and (shown := tile.over(one.box)):
                mask[shown[0]] |= one.mask[shown[1]]
        return mask

    @cached_property
    def _frame(self) -> Sample:
        return sample_of_frame(self.scan)

    @cached_property
    def _on_fruit(self) -> Sample | None:
        return sample_of_fruit(self.scan, self.fruit)


def _slice(run: range) -> slice:
    return slice(run.start, run.stop, run.step)


def _shades(values: NDArray[np.float32], low: Any, high: Any, gamma: float = 1) -> NDArray[np.uint8]:
    shares = ((values - low) / np.maximum(high - low, 1e-12)).astype(np.float32).clip(0, 1) ** gamma
    return (255 * shares).round().astype(np.uint8, order="C")


def _outline(fruit: Fruit) -> list[list[int]]:
    """Through the middles of its edge pixels, so that filling it gives the mask again."""
    contours = cv2.findContours(fruit.mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    points, tolerance = max(contours, key=cv2.contourArea), 0.5
    while len(points) > _MOST_OUTLINE_POINTS:
        points, tolerance = cv2.approxPolyDP(points, tolerance, True), tolerance * 2
    return (points[:, 0] + (fruit.box.left, fruit.box.top)).tolist()
