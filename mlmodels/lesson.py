"""All that one fit is given. Light."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlmodels.accepts import Accepts
from mlmodels.cases import Progress
from mlmodels.inputs import Inputs
from mlmodels.registry import Method


@dataclass(frozen=True, kw_only=True)
class Lesson:
    method: Method
    options: Any
    accepts: Accepts
    inputs: Inputs
    watched: Inputs | None  # the first fold's held-out fruit: for drawing curves, never for deciding
    classes: list[str]  # empty for a number
    sound: int | None  # into `classes`
    progress: Progress

    @property
    def targets(self) -> NDArray[np.number]:
        return self.inputs.targets(self.classes)

    @property
    def usual_arguments(self) -> dict[str, Any]:
        """What every method's `fit` takes."""
        return {
            "class_count": len(self.classes),
            "wavelengths_nm": self.accepts.grid,
            "options": self.options,
            "seed": self.options.seed,
            "progress": self.progress,
        }
