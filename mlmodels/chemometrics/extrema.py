"""Bands at the peaks and troughs of the smoothed mean spectrum, after Bai, Cai and Li, 2020."""

import numpy as np

from mlmodels.chemometrics.correction import odd_window
from mlmodels.chemometrics.operators import Floats, Indices, savitzky_golay_matrix

STUDY_BANDS = 8


def extrema(mean_spectrum: Floats, count: int | None) -> Indices:
    """The most prominent turning points. Where the curve has too few, its ends and sharpest bends follow."""
    from scipy.signal import find_peaks  # it takes longer to import than most models take to train

    width = len(mean_spectrum)
    count = min(count or STUDY_BANDS, width)
    curve = mean_spectrum @ savitzky_golay_matrix(width, odd_window(0.04, width), 2, 0)
    prominences: dict[int, float] = {}
    for sign in 1, -1:
        bands, found = find_peaks(sign * curve, prominence=0.002 * np.ptp(curve))
        prominences.update(zip(bands.tolist(), found["prominences"], strict=True))
    chosen = sorted([*sorted(prominences, key=prominences.__getitem__, reverse=True), 0, width - 1][:count])
    while len(chosen) < count:
        bend = np.abs(curve - np.interp(np.arange(width), chosen, curve[chosen]))
        bend[chosen] = -1
        chosen = sorted([*chosen, int(bend.argmax())])
    return np.array(chosen)
