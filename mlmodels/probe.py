"""One observation under a model, open to the questions that measure its maps. Light."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from datasets.fruit import Crop
from mlmodels.accepts import Accepts, Alignment, align_cases
from mlmodels.cases import Case
from mlmodels.registry.entry import HeatmapKind


@dataclass(frozen=True, eq=False)
class Probe:
    crop: Crop
    heat: Callable[[HeatmapKind], NDArray[np.float32]]  # as a prediction would give it
    # From masks (trial, height, width) of the pixels to take away, to each trial's number or probabilities.
    without: Callable[[NDArray[np.bool_]], NDArray[np.float64]]


def aligned_crops(case: Case, accepts: Accepts) -> list[tuple[Crop, Alignment]]:
    pairs = zip(case.observations, align_cases(accepts, [case])[1], strict=True)
    return [(seen.load_crop(), alignment) for seen, alignment in pairs if seen.load_crop]
