"""The files of a bundle that are for people and for other runtimes. All are made from the weights."""

import logging
from collections.abc import Sequence

import numpy as np

from datasets.problems import Check
from mlmodels.bundle_zip import CARD
from mlmodels.cases import Case
from mlmodels.inputs import Inputs
from mlmodels.model import Model
from mlmodels.model_card import model_card
from mlmodels.portable.coefficients import coefficients_of
from mlmodels.portable.export import ONNX, check, exported
from mlmodels.portable.graph import Graph
from mlmodels.sides import joined

_CHECKED_FRUIT = 5

logger = logging.getLogger(__name__)


def contents_of(model: Model, cases: Sequence[Case]) -> tuple[dict[str, bytes], list[Check]]:
    manifest = model.manifest
    try:
        graph = model.graph()
        content = _checked(model, graph, cases)
    except Exception as error:  # hours of training should not be lost with a file that Brixel never reads
        logger.exception("%s could not be exported", manifest.name)
        detail = f"The download has no {ONNX}, since {str(error)[:200]}. Brixel itself predicts without it."
        return {CARD: model_card(manifest, None, None).encode()}, [Check("no_onnx", detail)]
    linear = coefficients_of(model.predictor, manifest)
    card = model_card(manifest, graph, linear).encode()
    return {CARD: card, ONNX: content, **(linear.files if linear else {})}, []


def _checked(model: Model, graph: Graph, cases: Sequence[Case]) -> bytes:
    manifest, made_up = model.manifest, model.trial(None)
    content = exported(graph, manifest, made_up)
    trial = model.trial(_some_inputs(model, cases)) if cases else made_up
    if manifest.classes:
        spread = 1.0
    elif cases:
        spread = float(np.std([float(case.label) for case in cases]))
    else:  # a model's errors and its answers each spread less than its target does
        spread = max((manifest.interval_half_width or 0) / 2, float(trial.expected.std()))
    check(content, graph, trial, spread or 1)
    return content


def _some_inputs(model: Model, cases: Sequence[Case]) -> Inputs:
    """A few fruit from across the range of labels."""
    samples = list(dict.fromkeys(case.sample for case in sorted(cases, key=lambda case: case.label)))
    chosen = {samples[round(place)] for place in np.linspace(0, len(samples) - 1, _CHECKED_FRUIT)}
    some = [case for case in cases if case.sample in chosen]
    some = joined(some, model.method, model.options, has_sound_class=False)
    some = some[:: -(-len(some) // (2 * _CHECKED_FRUIT))]  # a fruit may have thousands of rows
    return model.inputs_for(some, lambda share, doing: None)
