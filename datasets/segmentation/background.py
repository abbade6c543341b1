"""What the background looks like, learnt from the rim of the scene, and how each pixel differs from it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from datasets.parallel import one_to_a_core
from datasets.segmentation.shapes import Mask, Plane, as_bytes, disc, eroded

_GRID_SIDE = 48  # the background is fitted on about this many pixels squared
_ROUNDS = 4
_CACHED_VALUES = 2**17
_CANDIDATES = 64


@dataclass(frozen=True, eq=False)
class Contrast:
    """Planes are root mean squares over the bands, in the scan's own units."""

    change: Plane  # the distance from the background's spectrum
    lift: Plane  # how much brighter than the background; negative in a shadow
    tint: Plane  # the sine of the angle to the background's spectrum, which light and shade do not alter
    spectrum: NDArray[np.float32]  # the background's
    level: float
    unusual: Mask  # beyond what the background itself shows
    tint_noise: float


def contrast(planes: NDArray[np.float32], region: Mask) -> Contrast:
    """`region` is where to look: the whole frame, or a tray."""
    bands, height, width = planes.shape
    rows, columns = (
        np.linspace(0, side - 1, min(side, _GRID_SIDE)).round().astype(np.intp) for side in (height, width)
    )
    inside = region[np.ix_(rows, columns)]
    at_row, at_column = np.nonzero(inside)
    spectra = planes[:, rows[at_row], columns[at_column]].T
    down, across = _powers(height, 2)[:, 1:], _powers(width, 4)
    terms = np.hstack([across[columns[at_column]], down[rows[at_row]]])
    rim, corners = _rim(inside)
    weights, plain = _fit(spectra, terms, _grown(spectra, inside, _seeds(spectra, rim, corners)), rim)

    spectrum = np.median(spectra[plain], axis=0)
    by_column, by_row = weights[:5].T @ across.T, weights[5:].T @ down.T
    # A background of next to nothing has no colour of its own, so it counts as grey.
    grey = np.float32(0.02 * np.abs(spectra).max() + 1e-12)
    change, power, along, own = _sums_over_bands(planes, by_row, by_column, grey)
    along /= np.sqrt(own)
    change = np.sqrt(change / bands)
    off_colour = np.maximum(power - along**2, 0)
    background = rows[at_row[plain]], columns[at_column[plain]]
    recoloured = off_colour > (1.5 * _reach(np.sqrt(off_colour[background]))) ** 2
    off_colour = np.maximum(
        off_colour - 1.5 * np.quantile(off_colour[background], 0.9), 0
    )  # less the sensor's noise
    tint = np.sqrt(off_colour / (power + grey**2))
    return Contrast(
        change,
        (along - np.sqrt(own)) / np.float32(np.sqrt(bands)),
        tint,
        spectrum,
        float(_size(spectrum)),
        (change > _reach(change[background])) | (recoloured & (tint > 0.08)),
        float(np.quantile(tint[background], 0.9)),
    )


def _sums_over_bands(
    planes: NDArray[np.float32], by_row: NDArray[np.float32], by_column: NDArray[np.float32], grey: np.float32
) -> NDArray[np.float32]:
    """Of (seen − expected)², seen², seen × expected and expected². In the last two, no band is below grey."""
    bands, height, width = planes.shape
    sums, step = np.empty((4, height, width), np.float32), _CACHED_VALUES // (bands * width) + 1

    def add_up(start: int) -> None:
        seen = planes[:, start : start + step]
        expected = by_row[:, start : start + step, None] + by_column[:, None]
        change = seen - expected
        np.maximum(expected, grey, out=expected)
        pairs = (change, change), (seen, seen), (seen, expected), (expected, expected)
        for total, pair in zip(sums, pairs, strict=True):
            np.einsum("bhw,bhw->hw", *pair, out=total[start : start + step])

    one_to_a_core(add_up, range(0, height, step))
    return sums


def _powers(side: int, degree: int) -> NDArray[np.float32]:
    return np.polynomial.legendre.legvander(np.linspace(-1, 1, side), degree).astype(np.float32)


def _size(spectra: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.sqrt(_dots(spectra, spectra) / np.float32(spectra.shape[-1]))


def _dots(one: NDArray[np.float32], other: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.einsum("...b,...b->...", one, other)


def _reach(distances: NDArray[np.float32]) -> float:
    middle, upper = np.quantile(distances, (0.5, 0.85))
    return float(upper + 3.5 * (upper - middle) + 0.5 * middle)


def _rim(inside: Mask) -> tuple[Mask, Mask]:
    """Of the pixels inside: those on the rim, and those of the rim that lie farthest out, in the corners."""
    rim = ~eroded(inside, 1, beyond=False)[inside]
    places = np.argwhere(inside)
    out = np.abs((places - places.mean(axis=0)) / (places.std(axis=0) + 1e-9)).sum(axis=1)
    return rim, rim & (out >= np.quantile(out[rim], 0.88))


def _seeds(spectra: NDArray[np.float32], rim: Mask, corners: Mask) -> Mask:
    """The pixels of the rim that show its commonest material."""
    # Corners vote as much as the whole rim: they alone show background when one fruit fills the frame.
    voters = np.concatenate([spectra[rim], np.repeat(spectra[corners], rim.sum() // corners.sum(), axis=0)])
    candidates = voters[:: max(1, len(voters) // _CANDIDATES)]
    distances = np.sort(cdist(candidates, voters), axis=1) / np.sqrt(spectra.shape[1])
    wide, narrow = (distances[:, int(share * len(voters))] for share in (0.4, 0.08))
    best = wide.argmin()
    typical, spread = candidates[best], wide[best]
    # In a full box the commonest is fruit, which is shaded, and the even darkness between is the background.
    dark = (_size(candidates) < 0.45 * _size(typical)) & (narrow < 0.5 * spread)
    dark &= candidates.std(axis=1) * _size(typical) < 0.7 * typical.std() * _size(candidates)  # greyer
    if spread > 0.06 * _size(typical) and dark.any():
        best = np.where(dark, narrow + _size(candidates), np.inf).argmin()
        typical, spread = candidates[best], narrow[best]
    return rim & (_size(spectra - typical) <= 2.5 * spread + 0.02 * _size(typical))


def _grown(spectra: NDArray[np.float32], inside: Mask, seeds: Mask) -> Mask:
    """The seeds, and what of their colour they reach without crossing an edge."""
    typical, sizes = spectra[seeds].mean(axis=0), _size(spectra)
    scale = sizes / max(float(_size(typical)), 1e-12)
    alike = (_size(spectra - scale[:, None] * typical) < 0.06 * sizes) & (scale > 0.35) & (scale < 3)
    brightness, seeded, open_ground = np.zeros(inside.shape, np.float32), inside.copy(), inside.copy()
    brightness[inside], seeded[inside], open_ground[inside] = sizes, seeds, alike
    open_ground &= cv2.morphologyEx(brightness, cv2.MORPH_GRADIENT, disc(1)) < 0.2 * brightness
    _, labels = cv2.connectedComponents(as_bytes(open_ground | seeded), connectivity=4)
    return np.isin(labels, labels[seeded])[inside]


def _fit(
    spectra: NDArray[np.float32], terms: NDArray[np.float32], plain: Mask, rim: Mask
) -> tuple[NDArray[np.float32], Mask]:
    """A smooth surface for each band, since lamps fall off to the sides; and the pixels that lie on it."""
    slack = 0.02 * np.median(_size(spectra[plain])) + 1e-3 * np.abs(spectra).max()
    eligible = plain | rim  # or the surface would bend to fit a pale fruit
    stiffness = np.diag([0] + [0.02] * (terms.shape[1] - 1))
    for _ in range(_ROUNDS):
        known = terms[plain].astype(np.float64)
        weights = np.linalg.solve(known.T @ known + stiffness, known.T @ spectra[plain]).astype(np.float32)
        expected = terms @ weights
        distances = _size(spectra - expected)
        # A rough belt varies far more in brightness than in colour, so each has its own tolerance.
        scale = _dots(spectra, expected) / (_dots(expected, expected) + 1e-30)
        off_colour = _size(spectra - scale[:, None] * expected)
        fitting = eligible & (distances <= 3 * np.median(distances[plain]) + slack)
        fitting &= off_colour <= 3 * np.median(off_colour[plain]) + 0.5 * slack
        if not fitting.any() or (fitting == plain).all():
            break
        plain = fitting
    return weights, plain
