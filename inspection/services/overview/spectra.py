"""Mean spectra by class, before and after preprocessing, and their first two principal components."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inspection.models import Attribute, BandSet, Observation
from inspection.services.overview.draw import Drawn
from mlmodels.chemometrics.operators import savitzky_golay_matrix

Floats = NDArray[np.float64]

PREPROCESSING = {"snv": "SNV", "first": "first derivative", "second": "second derivative"}
MOST_CLASSES = 6
UNLABELLED, OTHERS = "no label", "other classes"
_MOST_BANDS = 700  # a denser spectrum is thinned: this is for looking at
_WINDOW = 11


def grouped(drawn: Sequence[Drawn], attribute: Attribute | None) -> dict[str, list[Observation]]:
    """By class, or for a number by its lowest, middle and highest third. The unlabelled come last."""
    labelled = [(one.labels[attribute], one.seen) for one in drawn if attribute and attribute in one.labels]
    groups: dict[str, list[Observation]] = {}
    if attribute and attribute.kind == "number" and labelled:
        values = np.array([value for value, _ in labelled], float)
        thirds = np.searchsorted(np.quantile(values, [1 / 3, 2 / 3]), values)
        for third in np.unique(thirds):
            own = np.flatnonzero(thirds == third)
            ends = dict.fromkeys(f"{end:.5g}" for end in (values[own].min(), values[own].max()))
            groups.setdefault(" to ".join(ends), []).extend(labelled[at][1] for at in own)
    else:
        commonest = Counter(str(value) for value, _ in labelled).most_common(MOST_CLASSES)
        groups = {name: [] for name, _ in sorted(commonest)}
        for value, seen in labelled:
            groups.setdefault(str(value) if value in groups else OTHERS, []).append(seen)
    if rest := [one.seen for one in drawn if attribute not in one.labels]:
        groups.setdefault(UNLABELLED, []).extend(rest)
    return groups


@dataclass(frozen=True, eq=False)
class Spectra:
    """Those of the commonest bands and units, since others cannot share their axes."""

    fruit: list[Observation]
    bands: BandSet
    positions: Floats  # nm, or band numbers
    raw: Floats  # (fruit, band)
    treated: Floats

    def components(self) -> tuple[Floats, Floats] | None:
        """Scores (fruit, 2) after preprocessing, and the share of the variance in each."""
        centred = self.treated - self.treated.mean(axis=0)
        if min(centred.shape) < 3 or not centred.any():
            return None
        left, sizes, right = np.linalg.svd(centred, full_matrices=False)
        signs = np.sign(right[[0, 1], np.abs(right[:2]).argmax(axis=1)])  # so that the plot never flips
        return left[:, :2] * sizes[:2] * signs, sizes[:2] ** 2 / (sizes**2).sum()


def spectra_of(fruit: Sequence[Observation], preprocessing: str) -> Spectra | None:
    def kind(seen: Observation) -> tuple[int, bool]:
        return seen.band_set_id, bool(seen.calibration and seen.calibration.units == "counts")

    spectral = [one for one in fruit if one.scan is None or one.scan.modality == "cube"]
    spectral = [one for one in spectral if np.isfinite(one.mean_spectrum()).all()]
    if not spectral:
        return None
    [(usual, _)] = Counter(map(kind, spectral)).most_common(1)
    spectral = [one for one in spectral if kind(one) == usual]
    bands = spectral[0].band_set
    step = bands.count // _MOST_BANDS + 1
    positions = (np.arange(1.0, bands.count + 1) if bands.array is None else bands.array)[::step]
    raw = np.array([one.mean_spectrum()[::step] for one in spectral], np.float64)
    if preprocessing == "snv":
        spread = raw.std(axis=1, keepdims=True)
        treated = (raw - raw.mean(axis=1, keepdims=True)) / np.where(spread > 0, spread, 1)
    else:
        derivative = 1 if preprocessing == "first" else 2
        treated = raw @ savitzky_golay_matrix(len(positions), _WINDOW, 2, derivative, positions)
    return Spectra(spectral, bands, positions, raw, treated)
