"""One fruit's pictures, open to the questions by which a report measures their maps."""

from functools import cache, partial
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray

from datasets.fruit import Crop
from mlmodels.cases import Case
from mlmodels.probe import Probe
from mlmodels.views.encoder import presence
from mlmodels.views.explaining import explain
from mlmodels.views.framing import heat_on
from mlmodels.views.lineup import Lineup, Shot

_LONGEST = 256


def probes_of(model: Any, case: Case, lineup: Lineup) -> list[Probe]:
    network, side = model.predictor, model.options.side
    squares, explained = lineup.squares(side), cache(lambda: explain(network, squares))
    present = presence(squares, network.encoder.streams)

    def heat(row: int, column: int, crop: Crop, kind: object) -> NDArray[np.float32]:
        alarm = np.float32(model.alarm(model.corrected(explained().output)))
        return heat_on(crop.mask, explained().heat[row, column] * alarm)

    @torch.no_grad()
    def without(row: int, column: int, masks: NDArray[np.bool_]) -> NDArray[np.float64]:
        """What is taken away gives way to its blurred surroundings, since a hole would be a defect itself."""
        square, stream = squares[row][column], column % network.encoder.streams
        assert square is not None
        blurred = cv2.blur(square, (side // 5, side // 5)).reshape(square.shape)
        features = explained().features.repeat(len(masks), 1, 1, 1)
        for trial, mask in zip(features, masks, strict=True):
            gone, pair = cv2.resize(mask.astype(np.float32), (side, side))[..., None], list(squares[row])
            pair[column] = square + gone * (blurred - square)
            if network.encoder.streams > 1:
                pair[1 - column] = None
            trial[row, stream] = network.encoder.quickly([pair])[0, stream]
        outputs = network.answer(features, present.to(features).expand(len(masks), -1, -1))
        return np.asarray(model.corrected(outputs))

    probes = []
    for (row, column, shot), seen in zip(lineup.used(), case.observations, strict=True):
        crop = _crop(shot, None if seen.region_classes else _LONGEST)
        probes.append(Probe(crop, partial(heat, row, column, crop), partial(without, row, column)))
    return probes


def _crop(shot: Shot, longest: int | None) -> Crop:
    values = shot.scan.picture(longest, shot.fruit.box)
    mask = cv2.resize(shot.fruit.mask.astype(np.uint8) * 255, values.shape[1::-1]) > 0
    return Crop(values, mask, mask, None, shot.scan.units)
