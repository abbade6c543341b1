"""Everything about a model except its weights. Light."""

import math
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from mlmodels.accepts import Accepts
from mlmodels.cases import Target
from mlmodels.metrics import Metrics
from mlmodels.pixelwise.verdict import Verdict

FORMAT_VERSION = 1


class Correction(BaseModel):
    """The answer is `slope` times the fitted method's number, plus `bias`."""

    model_config = ConfigDict(allow_inf_nan=False)

    slope: float
    bias: float
    samples: int


class Manifest(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    format_version: int = FORMAT_VERSION
    name: str = ""
    method: str
    options: dict[str, Any]
    target: Target
    classes: list[str]  # in the order of the outputs; empty for a number
    sound_class: str | None = None
    accepts: Accepts
    most_views: int = Field(1, ge=1, description="The most scans that it saw of one fruit at one timepoint.")
    scan_settings: dict[str, Any]
    metrics: Metrics = Metrics()
    guess: str | float = Field(description="The training set's commonest class, or its mean.")
    interval_half_width: float | None = Field(None, ge=0)
    correction: Correction | None = None
    verdict: Verdict | None = Field(None, description="How a class map becomes the answer for its fruit.")
    heat_scale: tuple[float, float] = Field((0, 1), description="The two ends of every map's colour bar.")
    other_heat_scales: dict[str, tuple[float, float]] = Field({}, description="For its other kinds of map.")
    architecture: dict[str, Any] = Field(description="What the method needs to rebuild its predictor.")

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if bool(self.classes) != (self.target.kind == "class"):
            raise ValueError("a class target needs classes, and a number has none")
        if len(set(self.classes)) < len(self.classes) or (self.classes and self.correction):
            raise ValueError("classes must differ from each other, and take no correction")
        if self.sound_class not in (None, *self.classes):
            raise ValueError("sound_class is not one of the classes")
        if any(low >= high for low, high in (self.heat_scale, *self.other_heat_scales.values())):
            raise ValueError("heat_scale must rise")
        return self

    @property
    def sound_index(self) -> int | None:
        return None if self.sound_class is None else self.classes.index(self.sound_class)

    def scale_of(self, kind: str) -> tuple[float, float]:
        return self.other_heat_scales.get(kind, self.heat_scale)

    def caption(self, value: str | float, probabilities: dict[str, float] | None) -> str:
        if probabilities:
            return f"{value} {probabilities[str(value)]:.0%}"
        return f"{self.rounded(float(value))} {self.target.unit}".strip()

    def rounded(self, number: float) -> str:
        """With no more digits than the model's interval can support."""
        half = self.interval_half_width or abs(number) / 100 or 1
        return f"{number:.{min(6, max(0, -math.floor(math.log10(half / 3))))}f}"
