"""A tray of berries under the camera."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from datasets.fruit import Box, Crop
from datasets.simulator.berry import CLASSES, Outline, SimulatedFruit, draw_outline, paint_berry
from datasets.simulator.camera import SATURATION, Camera, Counts, write_envi

_REFERENCE_LINES = 24


@dataclass(frozen=True, eq=False)
class Tray:
    fruit: list[SimulatedFruit]  # in reading order
    wavelengths_nm: NDArray[np.float64]
    raw: Counts
    white: Counts
    dark: Counts

    def write(self, folder: Path | str, name: str) -> list[Path]:
        """Save the scan, its white and its dark as ENVI pairs. The scan's header comes first."""
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        parts = {name: self.raw, f"WHITEREF_{name}": self.white, f"DARKREF_{name}": self.dark}
        return [
            path
            for stem, counts in parts.items()
            for path in write_envi(counts, self.wavelengths_nm, folder, stem)
        ]

    def crop(self, fruit: SimulatedFruit) -> Crop:
        """A fruit's reflectance inside its true outline, with no files and no segmentation."""
        raw = self.raw[fruit.box.rows, :, fruit.box.columns]
        white, dark = (
            reference[:, :, fruit.box.columns].mean(axis=0, dtype=np.float32)
            for reference in (self.white, self.dark)
        )
        values = ((raw - dark) / (white - dark)).transpose(0, 2, 1)
        usable = fruit.mask & (raw.max(axis=1) < SATURATION)
        return Crop(values, fruit.mask, usable, self.wavelengths_nm, "reflectance")


def simulate_tray(
    seed: int,
    *,
    rows: int = 4,
    columns: int = 2,
    height: int = 640,
    width: int = 320,
    bands: int = 256,
    touching: bool = False,
    empty_cups: Collection[int] = (),
    classes: Sequence[str] | None = None,
) -> Tray:
    """A raw scan of `rows` × `columns` cups, numbered from 1 in reading order. Fruit scale with their cups.

    `classes` gives the fruit's classes in reading order, and repeats if it is short. By default the four
    classes are dealt evenly and shuffled. With `touching`, the fruit of each row lean on each other.
    """
    if unknown := set(classes or ()) - set(CLASSES):
        raise ValueError(f"Cannot simulate {sorted(unknown)}; the classes are {', '.join(CLASSES)}.")
    # Separate streams, so that a fruit's size, shape and place cannot depend on its class.
    geometry, biology, optics = np.random.default_rng(seed).spawn(3)
    cups = [cup for cup in range(1, rows * columns + 1) if cup not in empty_cups]
    if classes:
        labels = np.resize(classes, len(cups))
    else:
        labels = biology.permutation(np.resize(biology.permutation(CLASSES), len(cups)))

    camera = Camera.switch_on(optics, width, bands)
    scene = np.empty((height, bands, width), np.float32)
    belt = 0.035 + 0.004 * optics.standard_normal((height, 1, width), dtype=np.float32)
    np.multiply(belt, np.linspace(1, 1.15, bands, dtype=np.float32)[:, None], out=scene)

    fruit = []
    free = np.ones((height, width), bool)
    cell = np.array([height / rows, width / columns])
    for cup, label in zip(cups, labels, strict=True):
        radius = cell.min() * (0.32 if touching else geometry.uniform(0.27, 0.34))
        row, column = divmod(cup - 1, columns)
        centre = cell * (np.array([row, column]) + 0.5 + geometry.uniform(-0.05, 0.05, 2))
        if touching:
            centre[1] = width / 2 + (column - (columns - 1) / 2) * 1.75 * radius
        box, outline = _place(geometry, centre, radius, free)
        mask = (outline.radius < 1) & free[box.rows, box.columns]
        free[box.rows, box.columns] &= ~mask
        brix = round(float(np.clip(biology.normal(9, 1.6), 4.5, 14)), 1)
        pixels, defect = paint_berry(biology, outline, mask, str(label), brix, camera.wavelengths_nm)
        scene[box.rows, :, box.columns].transpose(0, 2, 1)[mask] = pixels
        fruit.append(SimulatedFruit(cup, box, mask, defect, outline.calyx & mask, str(label), brix))

    panel = np.ones((_REFERENCE_LINES, bands, width), np.float32)
    raw, white, dark = (camera.expose(optics, view) for view in (scene, panel, 0 * panel))
    return Tray(fruit, camera.wavelengths_nm, raw, white, dark)


def _place(
    random: np.random.Generator, centre: NDArray[np.float64], radius: float, free: NDArray[np.bool_]
) -> tuple[Box, Outline]:
    """Draw an outline on the tray, and cut it to the box of the pixels that no other fruit holds."""
    down, right = (
        np.indices(free.shape, np.float32) - centre[:, None, None].astype(np.float32)
    ) / np.float32(radius)
    whole = draw_outline(random, down, right)
    rows, columns = window = ndimage.find_objects(((whole.radius < 1) & free).astype(np.uint8))[0]
    box = Box(rows.start, columns.start, rows.stop - rows.start, columns.stop - columns.start)
    return box, Outline(whole.radius[window], whole.along[window], whole.across[window], whole.calyx[window])
