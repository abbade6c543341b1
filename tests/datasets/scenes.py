"""Drawn scenes whose fruit are known, unlike the simulator's trays in colour, shape and light."""

from dataclasses import dataclass, field

import numpy as np
from scipy import ndimage

from datasets.calibration.choice import calibrate
from datasets.captures import Capture
from datasets.cube import Cube
from datasets.fruit import fruit_from_mask, overlap
from datasets.readers.stored import StoredCube
from datasets.scan_settings import ScanSettings
from datasets.scans import Scan

_KNOTS_NM = (400, 480, 550, 620, 680, 740, 830, 920, 970, 1000)
SPECTRA = {
    "red": (0.05, 0.05, 0.08, 0.35, 0.3, 0.62, 0.68, 0.6, 0.45, 0.48),
    "green": (0.06, 0.1, 0.35, 0.22, 0.08, 0.55, 0.62, 0.56, 0.42, 0.45),
    "yellow": (0.08, 0.15, 0.55, 0.62, 0.55, 0.7, 0.72, 0.65, 0.5, 0.53),
    "plum": (0.04, 0.04, 0.03, 0.04, 0.04, 0.16, 0.26, 0.24, 0.16, 0.18),
    "rot": (0.03, 0.03, 0.04, 0.05, 0.06, 0.09, 0.14, 0.16, 0.13, 0.14),
    "blue": (0.3, 0.45, 0.2, 0.08, 0.08, 0.2, 0.4, 0.45, 0.46, 0.46),
    "card": (0.12, 0.16, 0.24, 0.32, 0.38, 0.44, 0.5, 0.54, 0.56, 0.57),
}


def scan_of(values, wavelengths_nm=None, **settings):
    stored = StoredCube(name="scene", shape=values.shape, dtype=values.dtype, load=lambda: values)
    cube, chosen = Cube(stored, wavelengths_nm, []), ScanSettings(**settings)
    return Scan("scene", cube, calibrate(cube, Capture("scene", ()), chosen), chosen)


@dataclass
class Scene:
    """Materials are a name in SPECTRA, or a number for a grey."""

    background: str | float = 0.04
    height: int = 160
    width: int = 200
    bands: int = 24
    seed: int = 0
    truth: list = field(default_factory=list)

    def __post_init__(self):
        self.random = np.random.default_rng(self.seed)
        self.wavelengths_nm = np.linspace(400, 1000, self.bands + 2)[1:-1]
        self.down, self.across = np.indices((self.height, self.width), np.float32)
        self.values = np.tile(self.spectrum(self.background), (self.height, self.width, 1))
        self.free = np.ones((self.height, self.width), bool)

    def spectrum(self, material):
        knots = SPECTRA.get(material) or [material] * len(_KNOTS_NM)
        return np.interp(self.wavelengths_nm, _KNOTS_NM, knots).astype(np.float32)

    def axes(self, y, x, turn):
        turned = (self.across - x + 1j * (self.down - y)) * np.exp(-1j * np.radians(turn))
        return turned.real, turned.imag

    def oval(self, y, x, radius, long=1.0, turn=0, bend=0.0):
        """0 in the middle and 1 on the outline."""
        along, aside = self.axes(y, x, turn)
        return np.hypot(along / (radius * long), (aside - bend * along**2 / (radius * long)) / radius)

    def block(self, y, x, height, width, turn=0):
        along, aside = self.axes(y, x, turn)
        return (np.abs(along) < width / 2) & (np.abs(aside) < height / 2)

    def paint(self, where, material):
        self.values[where] = self.spectrum(material)
        return self

    def fruit(self, y, x, radius, material="red", *, shadow=0.0, rim=0.45, **shape):
        """`shadow` is the share of light that its shadow takes, and `rim` its brightness at the outline."""
        out = self.oval(y, x, radius, **shape)
        if shadow:
            cast = ndimage.gaussian_filter(
                1.0 * (self.oval(y + radius / 3, x + radius / 2, radius, **shape) < 1), 2
            )
            self.values[self.free] *= (1 - shadow * cast[self.free])[:, None]
        mask = (out < 1) & self.free
        shading = rim + (1 - rim) * np.sqrt(1 - out[mask] ** 2)
        self.values[mask] = shading[:, None] * self.spectrum(material) * self.random.uniform(0.9, 1.1)
        self.free &= ~mask
        self.truth.append(mask)
        return self

    def grid(self, rows, columns, radius, materials=("red",), *, pitch=None, skew=0, skip=(), **options):
        down, across = pitch or (self.height / rows, self.width / columns)
        for cup in range(rows * columns):
            row, column = divmod(cup, columns)
            place = complex((column - (columns - 1) / 2) * across, (row - (rows - 1) / 2) * down)
            place = place * np.exp(1j * np.radians(skew)) + complex(self.width / 2, self.height / 2)
            if cup + 1 not in skip:
                size = radius * self.random.uniform(0.97, 1.03)
                self.fruit(place.imag, place.real, size, materials[cup % len(materials)], **options)
        return self

    def lit(self, fall_off):
        self.values *= (1 - fall_off * (2 * self.across / self.width - 1) ** 2)[..., None]
        return self

    def textured(self, strength, grain=1.5):
        pattern = ndimage.gaussian_filter(self.random.standard_normal(self.free.shape), grain)
        self.values[self.free] *= (1 + strength * pattern / pattern.std())[self.free][:, None]
        return self

    def reflectance(self, noise=0.006, blur=0.5):
        blurred = ndimage.gaussian_filter(self.values, (blur, blur, 0))
        return blurred + noise * self.random.standard_normal(blurred.shape, dtype=np.float32)

    def counts(self, dark=120, **optics):
        lamp = 400 + 2800 * np.exp(-(((self.wavelengths_nm - 720) / 210) ** 2))
        return np.clip(self.reflectance(**optics) * lamp + dark, 0, 4095).astype(np.uint16)

    def scan(self, **settings):
        return scan_of(self.reflectance(), self.wavelengths_nm, **settings)

    def overlaps(self, found):
        """Each true fruit's IoU with the one found in its place in the order."""
        return [overlap(fruit_from_mask(0, mask), one) for mask, one in zip(self.truth, found, strict=False)]


def _creased(scene, material):
    scene.fruit(80, 100, 28, "yellow", long=2.4, turn=25)
    return scene.paint(scene.block(80, 100, 3, 150, turn=25) & ~scene.free, material)


def _spotted(scene, y, x, radius, material, size=55):
    scene.fruit(80, 100, size)
    return scene.paint((scene.oval(y, x, radius) < 1) & ~scene.free, material)


def _on(scene, where, material):
    return scene.paint(where(scene), material)


def _cups(scene, material):
    for y in (40, 120):
        for x in (33, 100, 167):
            scene.paint(scene.oval(y, x, 29) < 1, material)
    return scene


def _pear(scene):
    scene.fruit(80, 80, 40, "green").fruit(80, 120, 22, "green", long=1.6)
    scene.truth = [~scene.free]
    return scene


def _hollowed(scene):
    scene.free &= (scene.oval(25, 100, 14) > 1) & (scene.oval(137, 100, 12) > 1)
    return scene.fruit(80, 100, 55, long=1.1)


def _glossy(scene):
    scene.fruit(80, 100, 60, "plum", rim=0.25)
    scene.values += (0.6 * np.exp(-(scene.oval(70, 95, 24) ** 2)) * ~scene.free)[..., None]
    return scene


def _stalked(scene):
    scene.grid(1, 2, 36)
    return scene.paint(scene.block(35, 50, 22, 4) | scene.block(35, 150, 22, 4), "card")


MIXED = ("red", "green", "plum", "yellow")
# Each takes Scene's keywords. Fruit are drawn in reading order.
SCENES = {
    "bright on dark": lambda **k: Scene(**k).grid(2, 3, 24),
    "dark and bright fruit together": lambda **k: Scene(**k).grid(2, 3, 24, MIXED),
    "rims that fade to black": lambda **k: Scene(**k).grid(2, 3, 26, rim=0.05),
    "dark on bright": lambda **k: Scene(0.85, **k).grid(2, 3, 24, ("plum",)),
    "shadows on white": lambda **k: Scene(0.85, **k).grid(2, 3, 22, MIXED, shadow=0.55),
    "shadows on grey": lambda **k: Scene(0.35, **k).grid(2, 3, 22, MIXED, shadow=0.6),
    "black fruit with shadows": lambda **k: Scene(0.85, **k).grid(2, 3, 22, (0.1,), shadow=0.4),
    "grey fruit on black": lambda **k: Scene(**k).grid(2, 3, 22, (0.5,)),
    "a blue belt": lambda **k: Scene("blue", **k).grid(2, 3, 22, MIXED, shadow=0.4),
    "cardboard": lambda **k: Scene("card", **k).grid(2, 3, 22, ("red", "green"), shadow=0.4).textured(0.04),
    "uneven light on white": lambda **k: Scene(0.85, **k).grid(2, 3, 22, MIXED, shadow=0.3).lit(0.55),
    "uneven light on black": lambda **k: Scene(**k).grid(2, 3, 22).lit(0.6),
    "a rough belt": lambda **k: Scene(0.1, **k).grid(2, 3, 22).textured(0.25),
    "touching in rows": lambda **k: Scene(**k).grid(2, 3, 26, pitch=(75, 48)),
    "packed on all sides": lambda **k: Scene(**k).grid(3, 4, 22, ("red", "green"), pitch=(41, 41)),
    "packed, of mixed kinds": lambda **k: Scene(**k).grid(3, 4, 22, MIXED, pitch=(42, 42)),
    "packed to the edges": lambda **k: Scene(**k).grid(4, 5, 20.3),
    "touching on white": lambda **k: Scene(0.85, **k).grid(2, 3, 24, MIXED, pitch=(46, 46), shadow=0.4),
    "small against large": lambda **k: Scene(**k).fruit(80, 70, 48).fruit(80, 133, 18, "green"),
    "ovals side by side": lambda **k: Scene(**k).grid(1, 3, 22, pitch=(0, 42), long=1.6, turn=90),
    "long fruit side by side": lambda **k: Scene(**k).grid(1, 3, 20, pitch=(0, 37), long=2.6, turn=90, rim=1),
    "an apple with both hollows in view": lambda **k: _hollowed(Scene(**k)),
    "filling the frame": lambda **k: Scene(**k).fruit(80, 100, 82, long=1.25),
    "overflowing the frame": lambda **k: Scene(**k).fruit(80, 100, 95, long=1.2),
    "filling a white frame": lambda **k: Scene(0.85, **k).fruit(80, 100, 82, "plum", long=1.25),
    "cut by the edge": lambda **k: Scene(**k).fruit(80, 10, 45).fruit(80, 130, 45),
    "one small fruit": lambda **k: Scene(**k).fruit(50, 140, 8),
    "many small fruit": lambda **k: Scene(**k).grid(8, 10, 7.5),
    "a banana": lambda **k: Scene(**k).fruit(65, 100, 16, "yellow", long=5.5, bend=0.55),
    "two bananas": lambda **k: Scene(**k).grid(2, 1, 13, ("yellow",), pitch=(45, 0), long=6, bend=0.4),
    "a cucumber": lambda **k: Scene(0.85, **k).fruit(80, 100, 13, "green", long=7, turn=30, shadow=0.4),
    "a pear": lambda **k: _pear(Scene(**k)),
    "a dark fruit with a broad gloss": lambda **k: _glossy(Scene(**k)),
    "stalks": lambda **k: _stalked(Scene(**k)),
    "a dark crease": lambda **k: _creased(Scene(**k), "rot"),
    "a crease as black as the belt": lambda **k: _creased(Scene(**k), 0.04),
    "a black spot": lambda **k: _spotted(Scene(**k), 75, 90, 20, 0.04),
    "rot at the rim": lambda **k: _spotted(Scene(**k), 80, 145, 22, "rot"),
    "a large rotten patch": lambda **k: _spotted(Scene(**k), 80, 100, 36, "rot", size=75),
    "white mould on white": lambda **k: _spotted(Scene(0.85, **k), 75, 90, 18, 0.85),
    "a skewed tray": lambda **k: Scene(**k).grid(3, 5, 13, pitch=(36, 36), skew=9),
    "a grey tray on the belt": lambda **k: _on(Scene(**k), lambda s: s.block(80, 100, 130, 170, 4), 0.3).grid(
        2, 3, 19, pitch=(56, 52), shadow=0.4
    ),
    "a white tray on the belt": lambda **k: _on(Scene(**k), lambda s: s.block(80, 100, 130, 300), 0.85).grid(
        2, 3, 20, MIXED, pitch=(56, 60), shadow=0.4
    ),
    "a black tray on a white table": lambda **k: _on(
        Scene(0.8, **k), lambda s: s.block(80, 100, 130, 170), 0.04
    ).grid(2, 3, 19, pitch=(56, 52)),
    "a blue tray on the belt": lambda **k: _on(Scene(**k), lambda s: s.block(80, 100, 130, 170), "blue").grid(
        2, 3, 19, pitch=(56, 52)
    ),
    "a white plate": lambda **k: _on(Scene(**k), lambda s: s.oval(80, 100, 72) < 1, 0.8).grid(
        1, 2, 22, pitch=(0, 56), shadow=0.4
    ),
    "an empty dark cup": lambda **k: _cups(Scene(0.3, **k), 0.15).grid(2, 3, 22, skip=(2,)),
    "an empty light cup": lambda **k: _cups(Scene(**k), 0.13).grid(2, 3, 22, skip=(2,)),
    "a white strip": lambda **k: _on(Scene(**k), lambda s: s.block(12, 100, 25, 300), 0.97).grid(
        1, 3, 24, MIXED
    ),
    "a white tile": lambda **k: _on(Scene(**k), lambda s: s.block(25, 40, 30, 50, 8), 0.97).grid(1, 3, 24),
    "a round white panel": lambda **k: _on(Scene(**k), lambda s: s.oval(26, 60, 22) < 1, 0.97).grid(1, 3, 24),
    "nothing on black": lambda **k: Scene(**k).textured(0.15),
    "nothing on white": lambda **k: Scene(0.85, **k).textured(0.02).lit(0.4),
    "nothing on blue": lambda **k: Scene("blue", **k).textured(0.03),
    "nothing but cups": lambda **k: _cups(Scene(0.05, **k), 0.03),
    "nothing but a tray": lambda **k: _on(Scene(**k), lambda s: s.block(80, 100, 130, 170), 0.3),
    "nothing but a white tile": lambda **k: _on(Scene(**k), lambda s: s.block(25, 40, 30, 50), 0.97),
}
