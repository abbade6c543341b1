"""What a spectrum says a thing is made of."""

import numpy as np
from numpy.typing import NDArray

from datasets.segmentation.shapes import Blob, Mask, eroded, quantile

# Water's absorption bands: a shoulder and the dip, in nm, and the most that the dip keeps of the shoulder.
_WATER = ((1100, 1450, 0.45), (830, 970, 0.9))
_NEAR_ENOUGH_NM = 30
_WHITE = 0.85
_GREY = 0.88  # of the brightest band, in the darkest
_EVEN = 0.1
_RING = 0.3  # of what it encloses
_TRAY = 0.4  # of the frame


def is_flesh(reflectance: NDArray[np.float32], wavelengths_nm: NDArray[np.float64]) -> Mask:
    """For each pixel. Fruit is bright in the near infrared and mostly water, unlike belts and trays."""
    for shoulder_nm, dip_nm, most in _WATER:
        near = [np.abs(wavelengths_nm - nm) <= _NEAR_ENOUGH_NM for nm in (shoulder_nm, dip_nm)]
        if all(bands.any() for bands in near):
            shoulder, dip = (reflectance[..., bands].mean(axis=-1) for bands in near)
            blue = reflectance[..., (wavelengths_nm > 430) & (wavelengths_nm < 500)].max(axis=-1, initial=0)
            return (shoulder > 0.15) & (dip < most * shoulder) & (blue < 0.6 * shoulder)
    return np.zeros(reflectance.shape[:-1], bool)


def surface(planes: NDArray[np.float32], blob: Blob) -> tuple[NDArray[np.float32], float]:
    """A blob's spectrum, and how uneven its brightness is: a flat tile's is not, and a round fruit's is."""
    inner = eroded(blob.mask, 1 + int(0.1 * min(blob.radius, 40)), beyond=False)
    places = np.flatnonzero(inner if inner.any() else blob.mask)
    rows, columns = np.divmod(places[:: 1 + len(places) // 256], inner.shape[1])
    spectra = planes[:, blob.top + rows, blob.left + columns]
    low, high = (quantile(spectra.mean(axis=0), share) for share in (0.1, 0.9))
    return np.sort(spectra)[:, spectra.shape[1] // 2], float((high - low) / max(abs(high), 1e-12))


def is_white_panel(reflectance: NDArray[np.float32], blob: Blob) -> bool:
    spectrum, unevenness = surface(reflectance, blob)
    return bool(unevenness < _EVEN and spectrum.min() > max(_WHITE, _GREY * spectrum.max()))


def without_furniture(planes: NDArray[np.float32], found: list[Blob], *, is_reflectance: bool) -> list[Blob]:
    """Leaves out white panels, bare trays and dishes' rims; and labels and rails beside rounder things."""
    found = [blob for blob in found if blob.area > _RING * blob.filled.area]
    if not found:
        return []
    spectra, unevenness = map(np.array, zip(*(surface(planes, blob) for blob in found), strict=True))
    areas, even = np.array([blob.area for blob in found]), unevenness < _EVEN
    boxy = np.array([blob.is_rectangular and blob.notch < 2 + 0.3 * blob.radius for blob in found])
    furniture = np.zeros(len(found), bool)
    if is_reflectance:
        grey = even & (spectra.min(axis=1) > _GREY * spectra.max(axis=1)) & (boxy | (len(planes) >= 3))
        furniture = grey & ((spectra.min(axis=1) > _WHITE) | (boxy & (areas > _TRAY * planes[0].size)))
    elif even.sum() == 1 and len(found) > 1:
        furniture = even & (spectra > 1.2 * spectra[~even].max(axis=0)).all(axis=1)
    if (areas[~boxy & ~furniture] > 0.02 * areas.max()).any():
        furniture |= boxy
    return [blob for blob, left_out in zip(found, furniture, strict=True) if not left_out]
