"""What a spectrum says a thing is made of."""

import numpy as np
from numpy.typing import NDArray

from datasets.segmentation.shapes import Blob, eroded

# Water's absorption bands: a shoulder and the dip, in nm, and the most that the dip keeps of the shoulder.
_WATER = ((1100, 1450, 0.45), (830, 970, 0.9))
_NEAR_ENOUGH_NM = 30
_WHITE = 0.75


def is_flesh(reflectance: NDArray[np.float32], wavelengths_nm: NDArray[np.float64]) -> bool:
    """Fruit is bright in the near infrared and mostly water, which belts and trays are not."""
    for shoulder_nm, dip_nm, most in _WATER:
        near = [np.abs(wavelengths_nm - nm) <= _NEAR_ENOUGH_NM for nm in (shoulder_nm, dip_nm)]
        if all(bands.any() for bands in near):
            shoulder, dip = (float(reflectance[bands].mean()) for bands in near)
            blue = reflectance[(wavelengths_nm > 430) & (wavelengths_nm < 500)]
            return shoulder > 0.2 and dip < most * shoulder and bool((blue < 0.6 * shoulder).all())
    return False


def even_spectrum(planes: NDArray[np.float32], blob: Blob, tolerance: float) -> NDArray[np.float32] | None:
    """The blob's spectrum if it is equally bright all over, as a flat tile is and a round fruit is not."""
    inner = eroded(blob.mask, 1 + int(0.1 * blob.radius), beyond=False)
    if not inner.any():
        return None
    rows, columns = (places[:: 1 + len(places) // 512] for places in np.nonzero(inner))
    spectra = planes[:, blob.top + rows, blob.left + columns]
    low, high = np.quantile(spectra.mean(axis=0), (0.1, 0.9))
    return np.median(spectra, axis=1) if high - low <= tolerance * high else None


def is_white_panel(reflectance: NDArray[np.float32], blob: Blob) -> bool:
    if len(reflectance) < 3 and not blob.is_rectangular:
        return False
    spectrum = even_spectrum(reflectance, blob, 0.1)
    return spectrum is not None and spectrum.min() > max(_WHITE, 0.9 * spectrum.max())
