"""Which bands a model on pixels goes by."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlmodels.pixelwise.surface import Floats, Surface

_SIDE, _WINDOWS = 24, 60


def effects_of_swapping(predictor: Any, groups: Sequence[Floats]) -> NDArray[np.float64]:
    """Lays out groups of pixels side by side, and gives each the next one's values around one band."""
    random, bands = np.random.default_rng(0), np.arange(groups[0].shape[1])
    mosaic = np.array([random.choice(group, _SIDE**2 // 2) for group in groups]).reshape(
        -1, _SIDE, len(bands)
    )
    difference, everywhere = np.roll(mosaic, _SIDE // 2, 0) - mosaic, np.ones(mosaic.shape[:2], bool)
    centres = np.linspace(0, bands[-1], min(len(bands), _WINDOWS))
    before, changes = predictor.look(Surface.of(mosaic, everywhere)), []
    for peak in np.eye(len(centres)):
        swapped = mosaic + np.interp(bands, centres, peak).astype(np.float32) * difference
        changes.append(np.abs(predictor.look(Surface.of(swapped, everywhere)) - before).mean())
    return np.interp(bands, centres, changes)
