"""The graph of a method on views: every fruit padded to one number of views, with a mask for the gaps."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from datasets.modality import MODALITY_NAMES, Modality
from mlmodels.accepts import Accepts
from mlmodels.portable.graph import Graph, Port, recipe_of
from mlmodels.views.framing import LEAST_WINDOW, WINDOW
from mlmodels.views.lineup import Squares

_BANDS = {"rgb": 3, "xray": 1}
_STEPS = """\
- Turn each picture upright, scale it to 0..1, and cut out the box around the fruit. On a tray, \
blacken all that is not this fruit.
- Stretch the box to {side} × {side} pixels, and an X-ray's values over 0..1, as `square` does.
- Brixel shrinks a larger box in 8 bits, and a JPEG while decoding it, so `square` then comes close but \
is not exact, and neither is the answer.
- List the views in order of angle or name, alike for each modality. Any number of them will do."""


class _Batched(nn.Module):
    def __init__(self, predictor: Any) -> None:
        super().__init__()
        self.predictor = predictor

    def forward(self, *inputs: Tensor) -> Tensor:
        *pictures, present = inputs
        encoder = self.predictor.encoder
        planes = [one.flatten(0, 1).permute(0, 3, 1, 2).expand(-1, 3, -1, -1) for one in pictures]
        if encoder.streams == 1:
            planes, present = [torch.cat(planes, 1)], present.amin(2, keepdim=True)
        features = torch.stack([encoder.cnn(stream)(own) for stream, own in enumerate(planes)], 1)
        return self.predictor.answer(features.reshape(*present.shape, encoder.width), present)


def views_graph(predictor: Any, accepts: Accepts) -> Graph:
    side, modalities = predictor.encoder.side, accepts.modalities
    inputs = [
        Port(name, ("batch", "views", side, side, _BANDS[name]), f"Each view's {MODALITY_NAMES[name]}.")
        for name in modalities
    ]
    meaning = f"1 where a picture is given and 0 where it is left blank, for {' and then '.join(modalities)}."
    made_up = ", ".join(f"{name}=[np.full((90, 80, {_BANDS[name]}), 0.5)] * 2" for name in modalities)
    constants: dict[str, Any] = {"BANDS": {name: _BANDS[name] for name in modalities}, "WINDOW": WINDOW}
    return Graph(
        _Batched(predictor),
        [*inputs, Port("present", ("batch", "views", len(modalities)), meaning)],
        _STEPS.format(side=side),
        recipe_of("views", SIDE=side, LEAST_WINDOW=LEAST_WINDOW, **constants),
        f"answer({made_up})",
    )


def laid_out(fruit: Sequence[Squares], modalities: Sequence[Modality], side: int) -> list[NDArray[Any]]:
    """The graph's inputs."""
    shape = len(fruit), max(map(len, fruit))
    pictures = [np.zeros((*shape, side, side, _BANDS[name]), np.float32) for name in modalities]
    present = np.zeros((*shape, len(modalities)), np.float32)
    for number, squares in enumerate(fruit):
        for view, pair in enumerate(squares):
            for column, square in enumerate(pair):
                if square is not None:
                    pictures[column][number, view], present[number, view, column] = square, 1
    return [*pictures, present]


def made_up_squares(modalities: Sequence[Modality], side: int) -> list[Squares]:
    random = np.random.default_rng(0)
    return [
        [[random.random((side, side, _BANDS[name]), np.float32) for name in modalities] for _ in range(views)]
        for views in (1, 2, 1)
    ]
