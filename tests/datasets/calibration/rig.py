"""A 12-bit line camera whose lamp and dark level differ for every column and band."""

import numpy as np

from tests.datasets.cubes import opened, write_cube
from tests.datasets.scenes import Scene


class Rig:
    def __init__(self, folder, scene=None):
        self.folder, self.scene = folder, scene or Scene(height=60, width=90).grid(1, 2, 18)
        self.truth = self.scene.values
        random, line = np.random.default_rng(0), self.truth.shape[1:]
        self.lamp = np.linspace(1500, 3300, line[1]) * random.uniform(0.9, 1, line)
        self.offset = random.integers(90, 130, line)
        self.raw, self.white, self.dark = self.expose(self.truth), self.flat(1, 9), self.flat(0, 5)

    def expose(self, reflectance):
        return np.clip(np.round(reflectance * self.lamp + self.offset), 0, 4095).astype(np.uint16)

    def flat(self, reflectance, lines=4):
        return self.expose(np.full((lines, 1, 1), reflectance))

    def open(self, headers=None, **settings):
        """`headers` adds a line to the header of each prefix."""
        listed = f"wavelength = {{{', '.join(map(str, self.scene.wavelengths_nm))}}}\n"
        for prefix, values in (("", self.raw), ("WHITEREF_", self.white), ("DARKREF_", self.dark)):
            if values is not None:
                extra = listed * (values.shape[2] == self.scene.bands) + (headers or {}).get(prefix, "")
                write_cube(self.folder / f"{prefix}tray.hdr", values, extra)
        return opened(self.folder, **settings)
