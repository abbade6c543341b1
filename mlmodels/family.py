"""What a family of models supplies for its kind of input. `Model` builds the rest on it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from datasets.fruit import Fruit
from datasets.problems import Check
from datasets.scans import Scan
from mlmodels.accepts import Accepts, Alignment, common_ground, within_range
from mlmodels.cases import Case, Progress
from mlmodels.deciding_bands import no_deciding_bands
from mlmodels.device import placed
from mlmodels.domain import Domain
from mlmodels.inputs import Inputs
from mlmodels.lesson import Lesson
from mlmodels.manifest import Manifest
from mlmodels.metrics import CaseResult
from mlmodels.portable.graph import Graph, Trial
from mlmodels.prediction import Look
from mlmodels.probe import Probe
from mlmodels.registry import Method, Options, method_named
from mlmodels.report import Report

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Family(ABC):
    manifest: Manifest
    predictor: Any  # the method's torch module
    domain: Domain

    def __post_init__(self) -> None:
        placed(self.predictor).eval().requires_grad_(False)

    @property
    def method(self) -> Method:
        return method_named(self.manifest.method)

    @cached_property
    def options(self) -> Any:
        return self.method.parse_options(self.manifest.options)

    def amended(self, **changes: object) -> Self:
        """The same weights under a changed manifest."""
        return replace(self, manifest=Manifest.model_validate({**dict(self.manifest), **changes}))

    def usual_spectrum(self) -> NDArray[np.float32]:
        """(1, band): the training fruit's mean."""
        if self.domain.centre.shape != (self.manifest.accepts.bands,):
            raise ValueError("its weights do not fit its manifest")
        return self.domain.centre[None].astype(np.float32)

    # What a family supplies, in the order in which training calls it.

    @classmethod
    def accepting(cls, cases: Sequence[Case], options: Options) -> tuple[Accepts, list[Check]]:
        return within_range(common_ground(cases), options)

    @classmethod
    @abstractmethod
    def read(
        cls, cases: Sequence[Case], method: Method, options: Any, accepts: Accepts, progress: Progress
    ) -> Inputs:
        """Called once for all folds, so it must learn nothing from the data."""

    @classmethod
    def can_validate(cls, rest: Inputs) -> bool:
        """Whether a fold leaves enough to learn from. If one does not, there is no validation."""
        return True

    def inputs_for(self, cases: Sequence[Case], progress: Progress) -> Inputs:
        """Other cases, as this finished model takes them."""
        options = self.options.model_copy(update={"sound_class": self.manifest.sound_class})
        return self.read(cases, self.method, options, self.manifest.accepts, progress)

    @classmethod
    @abstractmethod
    def fit(cls, lesson: Lesson) -> tuple[Any, Domain]:
        """The predictor, with its `config` and `findings`, and the fruit that it knows."""

    @abstractmethod
    def outputs_for(self, inputs: Inputs) -> Floats:
        """For each observation: its number (row,) or its probabilities (row, class)."""

    def settled(self, validation: list[CaseResult]) -> tuple[Self, list[CaseResult]]:
        """The final fit with what it learns from the validation answers, and those answers in that light."""
        return self, validation

    @abstractmethod
    def finished(self, known: Inputs) -> Self:
        """The final fit, with its heat scale and whatever else it needs before it answers."""

    @abstractmethod
    def describe(self, report: Report, known: Inputs, tested: Inputs, progress: Progress) -> None:
        """Adds the family's own parts to the report. `tested` may be empty."""

    def trimmed(self, known: Inputs) -> Self:
        """The same answers from less input, where that can be had."""
        return self

    @abstractmethod
    def look(
        self, scan: Scan, fruit: Fruit, spectrum: NDArray[np.float32], alignment: Alignment, kind: Any
    ) -> Look:
        """One fruit in one scan. `spectrum` is its aligned mean, and `kind` a heat map or None."""

    def band_effects(self, look: Look, spectrum: NDArray[np.float32], alignment: Alignment) -> Floats:
        """For each band, how far it moved this answer."""
        raise no_deciding_bands(self.method)

    def probes(self, case: Case) -> list[Probe]:
        """One for each view, by which the report measures the maps. With none, it leaves them out."""
        return []

    def details(self, looks: Sequence[Look]) -> dict[str, Any]:
        """More fields for a result's JSON."""
        return {}

    @abstractmethod
    def trial_outputs(self) -> Floats:
        """The outputs for one made-up observation, which show whether a bundle's parts fit together."""

    @abstractmethod
    def graph(self) -> Graph:
        """The predictor as other runtimes take it."""

    @abstractmethod
    def trial(self, inputs: Inputs | None) -> Trial:
        """The graph's inputs and the server's answers for these cases, or for three made-up fruit."""
