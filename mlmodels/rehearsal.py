"""Does once, on a made-up fruit, what makes a first prediction slow: imports, fonts and allocations."""

from contextlib import suppress

import numpy as np

from datasets.problems import InputError
from mlmodels.model import Model

_SIDE, _RADIUS = 48, 16


def rehearse(model: Model) -> None:
    accepts = model.manifest.accepts
    shape = 0.05 + 0.95 * (np.hypot(*np.indices((_SIDE, _SIDE, 1))[:2] - _SIDE / 2) < _RADIUS)
    with suppress(InputError):  # the scan settings may expect a panel or a tray that this scene lacks
        if accepts.modality == "cube":
            cube = np.asarray(shape * model.domain.centre, np.float32)
            prediction = model.predict(cube, wavelengths_nm=accepts.wavelengths_nm)
        else:
            colours = {"rgb": [230, 140, 30], "xray": [200]}
            modalities = accepts.modalities or [accepts.modality]
            pictures = [(shape * colours[name]).astype(np.uint8) for name in modalities]
            prediction = model.predict_views([("0", picture) for picture in pictures])
        prediction.export(lambda name, content: name)
