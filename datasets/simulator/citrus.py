"""Simulated citrus that turn past a colour camera and an X-ray detector, with the truth about each view."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from datasets.modality import Modality
from datasets.simulator.citrus_body import grow
from datasets.simulator.citrus_views import photograph, radiograph

CITRUS_CLASSES = ("healthy", "early", "late")
CITRUS_ANGLES = (0, 60, 120, 180, 240, 300)
CITRUS_PATTERN = "{sample}_{modality}_{view}"


@dataclass(frozen=True, eq=False)
class CitrusView:
    modality: Modality
    angle: int
    image: NDArray[np.uint8] | NDArray[np.uint16]  # side, side, RGB; or side, side with 12 bits used
    fruit: NDArray[np.bool_]
    damage: NDArray[np.bool_]  # where this view shows any

    @property
    def shows_damage(self) -> bool:
        return bool(self.damage.any())


@dataclass(frozen=True, eq=False)
class Citrus:
    label: str
    views: list[CitrusView]  # the photos by angle, then the X-rays

    def showing_damage(self, modality: Modality) -> list[int]:
        return [view.angle for view in self.views if view.modality == modality and view.shows_damage]

    def write(self, folder: Path | str, sample: str) -> list[Path]:
        """One file for each view, in order, named for CITRUS_PATTERN: JPEG photos, 16-bit PNG X-rays."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        paths = []
        for view in self.views:
            name = CITRUS_PATTERN.format(sample=sample, modality=view.modality, view=f"{view.angle:03}")
            paths.append(Path(folder) / f"{name}.{'jpg' if view.modality == 'rgb' else 'png'}")
            Image.fromarray(view.image).save(paths[-1], quality=92, compress_level=1)
        return paths


def simulate_citrus(
    seed: int, label: str | None = None, *, side: int = 224, angles: Sequence[int] = CITRUS_ANGLES
) -> Citrus:
    """Without a label, consecutive seeds take the classes in turn."""
    label = label or CITRUS_CLASSES[seed % len(CITRUS_CLASSES)]
    if label not in CITRUS_CLASSES:
        raise ValueError(f"Choose a label from {', '.join(CITRUS_CLASSES)}.")
    random = np.random.default_rng(seed)
    body = grow(label, random)
    shifts = random.uniform(-0.04, 0.04, (len(angles), 2))  # it wobbles, and both cameras see that alike
    views = []
    for angle, shift in zip(angles, shifts, strict=True):
        views.append(CitrusView("rgb", angle, *photograph(body, angle, shift, side, random)))
        views.append(CitrusView("xray", angle, *radiograph(body, angle, shift, side, random)))
    return Citrus(label, views[::2] + views[1::2])


def write_citrus(folder: Path | str, count: int, *, seed: int = 0, side: int = 224) -> dict[str, str]:
    """Fruit of the seeds from `seed` on, and labels.csv with their `infestation`. Gives labels by code."""
    labels = {}
    for own in range(seed, seed + count):
        citrus = simulate_citrus(own, side=side)
        citrus.write(folder, f"C{own:04}")
        labels[f"C{own:04}"] = citrus.label
    rows = [("sample", "infestation"), *labels.items()]
    (Path(folder) / "labels.csv").write_text("".join(f"{code},{label}\n" for code, label in rows))
    return labels
