"""The graph of a method on regions: it classifies pixels, and its recipe judges the fruit."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from mlmodels.device import device_of
from mlmodels.domain import Domain
from mlmodels.manifest import Manifest
from mlmodels.pixelwise.surface import Marked
from mlmodels.pixelwise.verdict import Verdict, harmless
from mlmodels.portable.crops import laid_out, made_up_squares
from mlmodels.portable.graph import Graph, Port, Trial, recipe_of
from mlmodels.portable.spectra import made_up_spectra

_TRIED_PIXELS = 16
_STEPS = """\
- Cut out the smallest box around the fruit, with a mask that is true on the fruit.
- {feed}
- Turn the pixels' probabilities into a class map and the fruit's answer, as `judge` in the example does.
"""
_ORDER = "in the order of `classes` in `manifest.json`."


def pixels_graph(predictor: Any, manifest: Manifest, *, clean: bool) -> Graph:
    bands, count, verdict = manifest.accepts.bands, len(manifest.classes), manifest.verdict or Verdict()
    constants: dict[str, Any] = {
        "CLEAN": clean,
        "SOUND": manifest.sound_index,
        "DEFECTS": np.flatnonzero(~harmless(manifest.classes, manifest.sound_class)).tolist(),
        "WIDESPREAD": np.flatnonzero(np.isin(manifest.classes, manifest.architecture["widespread"])).tolist(),
        "THRESHOLD": verdict.area_threshold,
        "SHARPNESS": verdict.sharpness,
    }
    judge = recipe_of("class_map", **constants)
    example = f"answer(np.ones((40, 30, 1)) * np.linspace(0.3, 0.6, {bands}), np.ones((40, 30), bool))"
    if not hasattr(predictor, "frame"):
        return Graph(
            predictor,
            [Port("pixels", ("batch", bands), "Calibrated pixels, with no preprocessing.")],
            _STEPS.format(feed="Give the graph the fruit's pixels."),
            judge + recipe_of("pixels").removeprefix("\n\n"),
            example,
            [Port("probabilities", ("batch", count), f"For each pixel, {_ORDER}")],
        )
    side = predictor.frame.side
    square = recipe_of("crops", SIDE=side, ENLARGE=True, TURNABLE=False).partition("def answer")[0]
    return Graph(
        predictor,
        [
            Port("crops", ("batch", side, side, bands), "Each fruit's square, with no preprocessing."),
            Port("masks", ("batch", side, side), "1 on the fruit and 0 off it."),
        ],
        _STEPS.format(feed=f"Scale it to fit a square of {side} pixels, as `square` in the example does."),
        square + judge + recipe_of("patches").removeprefix("\n\n"),
        example,
        [Port("probabilities", ("batch", count, side, side), f"For each pixel of the square, {_ORDER}")],
    )


@torch.no_grad()
def pixels_trial(predictor: Any, domain: Domain, fruit: Sequence[Marked]) -> Trial:
    surfaces = (one.surface() for one in fruit)
    if hasattr(predictor, "frame"):
        squares = [predictor.frame.fit(one.crop, one.alignment) for one in surfaces]
        inputs = laid_out(squares or made_up_squares(domain, predictor.frame.side, 3))
    else:
        pixels = [one.pixels[:: len(one.pixels) // _TRIED_PIXELS + 1] for one in surfaces]
        inputs = [np.concatenate(pixels) if pixels else made_up_spectra(domain, 3)]
    tensors = [torch.from_numpy(one.astype(np.float32)).to(device_of(predictor)) for one in inputs]
    return Trial(inputs, predictor(*tensors).cpu().numpy())
