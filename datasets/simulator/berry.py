"""One simulated strawberry: its outline, its tissue and its defect."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from datasets.fruit import Fruit
from datasets.simulator.tissue import Floats, Trait, reflectance

CLASSES = ("healthy", "bruised", "frost", "infected")
Mask = NDArray[np.bool_]

# Columns follow Trait: water, sugar, free water, fungus, fibre, haze, scattering. Sound fruit differ along
# every trait that a defect changes, so a small defect is all but lost in a mean spectrum.
_FLESH = np.array([1.0, 0.0, 0.0, 0.15, 0.2, 1.0, 1.0])
_BETWEEN_FRUIT = np.array([0.06, 0.0, 0.028, 0.02, 0.06, 0.2, 0.09])
_WITHIN_FRUIT = np.array([0.025, 0.03, 0.03, 0.03, 0.04, 0.08, 0.04])
_SEED = np.array([-0.3, -0.1, 0.0, 0.05, 0.6, 0.2, 0.15])
_LEAF = np.array([0.5, 0.05, 0.0, 0.2, 1.0, 1.3, 1.25])
_DAMAGE = {
    "bruised": np.array([0.05, 0.0, 0.42, 0.0, 0.0, 0.0, -0.16]),
    "infected": np.array([0.02, -0.12, 0.10, 0.42, 0.0, 0.25, -0.08]),
    "frost": np.array([0.02, 0.0, 0.24, 0.0, 0.0, 0.0, -0.10]),
}
_SUGAR_PER_BRIX = 0.05


@dataclass(frozen=True, eq=False)
class SimulatedFruit(Fruit):
    """A fruit and the truth about it. Every mask has the size of the box."""

    defect_mask: Mask  # the bruise, the infection, or all frozen flesh; empty on a healthy fruit
    calyx_mask: Mask
    label: str
    brix: float


@dataclass(frozen=True, eq=False)
class Outline:
    """A berry's geometry on a grid of pixels. It is drawn without knowing the class."""

    radius: Floats  # 0 at the centre, 1 on the edge
    along: Floats  # from -1 at the calyx to 1 at the tip
    across: Floats
    calyx: Mask


def draw_outline(random: np.random.Generator, down: Floats, right: Floats) -> Outline:
    """`down` and `right` are each pixel's offset from the centre, in radii."""
    turn, length, taper = random.uniform(0, 2 * np.pi), random.uniform(1.0, 1.12), random.uniform(0.1, 0.25)
    along = (down * np.cos(turn) + right * np.sin(turn)) / length
    across = (right * np.cos(turn) - down * np.sin(turn)) / (1 - taper * np.clip(along, -1, 1))
    lumps = 1 + 0.025 * np.sin(3 * np.arctan2(across, along) + random.uniform(0, 2 * np.pi))
    sepals = 1 + 0.3 * np.cos(9 * np.arctan2(across, along + 0.9) + random.uniform(0, 2 * np.pi))
    calyx = np.hypot(along + 0.9, across * 0.8) < random.uniform(0.3, 0.42) * sepals
    return Outline(np.hypot(along, across) / lumps, along, across, calyx)


def paint_berry(
    random: np.random.Generator,
    outline: Outline,
    mask: Mask,
    label: str,
    brix: float,
    wavelengths_nm: NDArray[np.float64],
) -> tuple[Floats, Mask]:
    """The apparent reflectance (pixel, band) of the pixels in `mask`, and the mask of the defect."""
    size = float(np.sqrt(mask.sum()))
    tissue = _FLESH + _BETWEEN_FRUIT * random.standard_normal(len(Trait))
    tissue = tissue + _WITHIN_FRUIT * _mottling(random, mask.shape, size / 14)
    tissue[..., Trait.SUGAR] += _SUGAR_PER_BRIX * (brix + 0.8 * outline.along)  # the tip is sweeter
    tissue[..., Trait.WATER] -= 0.01 * (brix - 9)
    seeds = ndimage.gaussian_filter((random.random(mask.shape) < 110 / size**2).astype(float), size / 90)
    tissue += np.minimum(seeds * 2 * np.pi * (size / 90) ** 2, 1)[..., None] * _SEED

    strength, defect = _defect(random, outline, mask & ~outline.calyx, label, int(mask.sum()))
    if label != "healthy":
        tissue += strength[..., None] * _DAMAGE[label]
    tissue[outline.calyx] = _LEAF + 2 * _BETWEEN_FRUIT * random.standard_normal(len(Trait))

    facing = np.sqrt(1 - 0.92 * np.minimum(outline.radius[mask], 1) ** 2)
    shading = random.uniform(0.9, 1.1) * (0.35 + 0.65 * facing)
    spot = np.hypot(outline.along - random.uniform(-0.3, 0.3), outline.across - random.uniform(-0.3, 0.3))
    glare = random.uniform(0.3, 1.3) * np.exp(-0.5 * (spot[mask] / 0.035) ** 2) + 0.015 * facing**4
    diffuse = reflectance(tissue[mask].astype(np.float32), wavelengths_nm)
    return diffuse * shading[:, None].astype(np.float32) + glare[:, None].astype(np.float32), defect


def _mottling(random: np.random.Generator, shape: tuple[int, ...], grain: float) -> NDArray[np.float64]:
    """Smooth noise of unit variance, one field for each trait."""
    fields = ndimage.gaussian_filter(
        random.standard_normal((*shape, len(Trait))), (grain, grain, 0), mode="wrap"
    )
    return fields / fields.std(axis=(0, 1))


def _defect(
    random: np.random.Generator, outline: Outline, flesh: Mask, label: str, fruit_pixels: int
) -> tuple[NDArray[np.float64], Mask]:
    """How far each pixel is damaged, and which pixels count as the defect."""
    severity = random.uniform(0.75, 1.25)
    if label == "healthy":
        return np.zeros(flesh.shape), np.zeros_like(flesh)
    if label == "frost":
        return np.where(flesh, severity, 0), flesh
    centre = tuple(random.permutation(np.argwhere(flesh & (outline.radius < 0.72)))[0])
    along, across = outline.along - outline.along[centre], outline.across - outline.across[centre]
    stretch = random.uniform(0.8, 1.25)
    raggedness = 0.18 if label == "infected" else 0.06
    ripple = 1 + raggedness * np.sin(random.integers(3, 6) * np.arctan2(across, along) + random.uniform(0, 7))
    distance = np.hypot(along * stretch, across / stretch) * ripple
    edge = np.sort(distance[flesh])[max(1, round(random.uniform(0.025, 0.115) * fruit_pixels))]
    return severity * flesh / (1 + (distance / edge) ** 8), flesh & (distance < edge)
