"""The optics of fruit tissue in the near infrared: what absorbs, what scatters, and what comes back."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Trait(IntEnum):
    """The last axis of a tissue array. Every trait but the last is the amount of one absorber."""

    WATER = 0
    SUGAR = 1
    FREE_WATER = 2  # leaked from broken cells, which moves the water bands to shorter wavelengths
    FUNGUS = 3  # chitin and protein
    FIBRE = 4  # cellulose and oil, in seeds and leaves
    HAZE = 5  # a sloping baseline
    SCATTERING = 6


# Centre (nm), width (nm) and strength of each absorber's overtone and combination bands.
_BANDS = {
    Trait.WATER: [(975, 32, 0.10), (1195, 48, 0.26), (1450, 58, 2.6), (1600, 110, 0.75), (1790, 70, 0.7)],
    Trait.SUGAR: [(915, 18, 0.02), (1205, 22, 0.07), (1435, 26, 0.25), (1585, 48, 0.55), (1695, 26, 0.3)],
    Trait.FREE_WATER: [(958, 18, 0.03), (1155, 24, 0.09), (1235, 30, -0.04), (1405, 26, 0.8),
                       (1500, 40, -0.4)],
    Trait.FUNGUS: [(1025, 32, 0.035), (1185, 18, 0.04), (1275, 30, 0.06), (1510, 28, 0.6), (1690, 22, 0.3)],
    Trait.FIBRE: [(930, 20, 0.02), (1215, 24, 0.10), (1365, 20, 0.10), (1490, 55, 0.4), (1720, 24, 0.4)],
    Trait.HAZE: [(800, 330, 0.06)],
}  # fmt: skip


def absorption_band(wavelengths_nm: NDArray[np.float64], centre: float, width: float) -> NDArray[np.float64]:
    return np.exp(-0.5 * ((wavelengths_nm - centre) / width) ** 2)


def reflectance(tissue: Floats, wavelengths_nm: NDArray[np.float64]) -> Floats:
    """Kubelka-Munk reflectance (pixel, band) of an opaque layer of tissue (pixel, trait)."""
    absorbers = np.array(
        [
            sum(
                strength * absorption_band(wavelengths_nm, centre, width) for centre, width, strength in bands
            )
            for bands in _BANDS.values()
        ]
    )
    mie_scattering = (wavelengths_nm / 1000) ** -0.8
    amounts = tissue[:, : Trait.SCATTERING] / tissue[:, Trait.SCATTERING, None]
    ratio = np.maximum(amounts @ (absorbers / mie_scattering).astype(np.float32), np.float32(1e-3))
    return 1 + ratio - np.sqrt(ratio * (ratio + 2))
