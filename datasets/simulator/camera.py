"""A line-scan camera: lamp, sensor and noise, and the ENVI files that it saves."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from datasets.simulator.tissue import Floats, absorption_band

Counts = NDArray[np.uint16]  # line, band, column, as the camera sends them (BIL)

SATURATION = 16383
_READ_NOISE = 14.0
_COUNTS_PER_ELECTRON = 0.35


@dataclass(frozen=True, eq=False)
class Camera:
    wavelengths_nm: NDArray[np.float64]
    dark: Floats  # band, column
    gain: Floats  # counts for a perfect reflector; band, column

    @classmethod
    def switch_on(cls, random: np.random.Generator, width: int, bands: int) -> "Camera":
        wavelengths = np.linspace(885, 1733, bands).round(2)
        kelvin = random.uniform(2850, 3050)
        halogen = wavelengths**-4 / np.expm1(1.4388e7 / (wavelengths * kelvin))
        sensor = 1 / (1 + np.exp((915 - wavelengths) / 18)) / (1 + np.exp((wavelengths - 1690) / 18))
        lamp = halogen * sensor * (1 - 0.12 * absorption_band(wavelengths, 1380, 16))  # humid air
        vignette = 1 - 0.3 * np.linspace(-1, 1, width) ** 2
        gain = random.uniform(11500, 12500) * np.outer(lamp / lamp.max(), vignette)
        gain *= 1 + 0.02 * random.standard_normal((bands, width))
        dark = 900 + 40 * random.standard_normal(width) + 25 * random.standard_normal((bands, width))
        return cls(wavelengths, dark.astype(np.float32), gain.astype(np.float32))

    def expose(self, random: np.random.Generator, scene: Floats) -> Counts:
        """Raw counts of a scene's reflectance (line, band, column), with shot and read noise."""
        # Each line takes its noise from a random place in one pool: fresh draws would take most of the time.
        pool = random.standard_normal(8 * self.gain.size, dtype=np.float32)
        counts = np.empty(scene.shape, np.uint16)
        for line, start in enumerate(random.integers(0, 7 * self.gain.size, len(scene))):
            signal = scene[line] * self.gain
            noise = pool[start : start + signal.size].reshape(signal.shape)
            signal += noise * np.sqrt(_READ_NOISE**2 + _COUNTS_PER_ELECTRON * signal) + self.dark
            counts[line] = np.clip(signal + 0.5, 0, SATURATION)
        return counts


def write_envi(counts: Counts, wavelengths_nm: NDArray[np.float64], folder: Path, name: str) -> list[Path]:
    lines, bands, columns = counts.shape
    header, data = folder / f"{name}.hdr", folder / f"{name}.raw"
    header.write_text(
        "ENVI\ndescription = {Simulated by Brixel}\nfile type = ENVI Standard\n"
        f"samples = {columns}\nlines = {lines}\nbands = {bands}\n"
        "header offset = 0\ndata type = 12\ninterleave = bil\nbyte order = 0\n"
        f"wavelength units = nm\nwavelength = {{{', '.join(f'{nm:.2f}' for nm in wavelengths_nm)}}}\n"
    )
    counts.astype("<u2", copy=False).tofile(data)
    return [header, data]
