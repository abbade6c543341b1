"""Everything that a page plots or tabulates about one training, evaluation or correction. Light."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from datasets.fruit import Units
from datasets.problems import Check
from mlmodels.cases import Case, Target
from mlmodels.manifest import Manifest
from mlmodels.map_report import MapReport
from mlmodels.metrics import CaseResult, Figures, Metrics, figures

MOST_GROUPS = 30  # more than this is a code or a measurement, not a group


class MeanSpectra(BaseModel):
    overall: list[float]
    groups: dict[str, list[float]]  # by class, or by third of a number's range


class Report(BaseModel):
    method: str
    target: Target
    classes: list[str]
    wavelengths_nm: list[float] | None
    units: Units | None
    metrics: Metrics
    cases: list[CaseResult]
    by_attribute: dict[str, dict[str, dict[str, Figures]]] = Field(
        {}, description='By "validation" or "test", then by attribute, then by its value.'
    )
    warnings: list[Check] = []
    # The rest comes only from training.
    curves: dict[str, list[float]] = Field(
        {}, description="epochs, and training_ or validation_ loss or accuracy for each of them."
    )
    spectra_before: MeanSpectra | None = None
    spectra_after: MeanSpectra | None = None  # null where a model has no single preprocessing
    importance: list[float] = Field([], description="For each band; the largest is 1.")
    findings: dict[str, Any] = {}
    maps: MapReport | None = None  # null where no held-out fruit has pixels
    pictures: dict[str, bytes] = Field({}, exclude=True)  # PNGs by file name, stored beside the report
    fit_seconds: float | None = None  # validation included
    predict_seconds: float | None = None  # for one case, from calibrated pixels or a spectrum
    size_bytes: int | None = None

    @classmethod
    def of(
        cls,
        manifest: Manifest,
        cases: Sequence[Case],
        results: Sequence[CaseResult],
        training: Sequence[CaseResult] = (),
    ) -> "Report":
        """The figures of `results`. `training` holds the finished model's answers on its own fruit."""

        def score(some: Sequence[CaseResult]) -> Figures | None:
            return figures(some, manifest.classes, manifest.guess)

        parts = {"validation": validation_results(results), "test": [r for r in results if r.side == "test"]}
        by_attribute = {
            part: {
                attribute: {value: score(groups[value]) for value in sorted(groups, key=natural_order)}
                for attribute, groups in _groups(cases, held_out).items()
                if attribute != manifest.target.name
            }
            for part, held_out in parts.items()
            if held_out
        }
        return cls.model_validate(
            {
                "method": manifest.method,
                "target": manifest.target,
                "classes": manifest.classes,
                "wavelengths_nm": manifest.accepts.wavelengths_nm,
                "units": manifest.accepts.units,
                "metrics": Metrics.of(score(training), score(parts["validation"]), score(parts["test"])),
                "cases": results,
                "by_attribute": by_attribute,
                "warnings": _unknown_classes(manifest.classes, results),
            }
        )

    @property
    def parts(self) -> dict[str, Figures]:
        """The figures that there are, the most telling first."""
        found = {part: getattr(self.metrics, part) for part in ("test", "validation", "training")}
        return {part: figures for part, figures in found.items() if figures}

    def set_importance(self, effect: NDArray[np.float64]) -> None:
        self.importance = (effect / (effect.max() or 1)).round(4).tolist()

    def with_test(self, tested: "Report") -> "Report":
        """With an evaluation on other fruit as its test. What was its test becomes its validation."""
        validation = [case.model_copy(update={"side": "validation"}) for case in self.cases]
        return self.model_copy(
            update={
                "metrics": Metrics.of(self.metrics.training, self.metrics.test, tested.metrics.test),
                "cases": [*validation, *tested.cases],
                "by_attribute": {"validation": self.by_attribute["test"], **tested.by_attribute},
                "warnings": list(dict.fromkeys([*self.warnings, *tested.warnings])),
            }
        )

    def worst(self, count: int = 10) -> list[CaseResult]:
        """The held-out fruit that were missed by most: the first place to look for a wrong label."""
        by_sample: dict[str, CaseResult] = {}
        for case in sorted(self.cases, key=lambda case: -case.error):
            if case.side != "train" and case.value != case.label:
                by_sample.setdefault(case.sample, case)
        return list(by_sample.values())[:count]


def validation_results(results: Sequence[CaseResult]) -> list[CaseResult]:
    return [result for result in results if result.side not in ("train", "test")]


def _unknown_classes(classes: Sequence[str], results: Sequence[CaseResult]) -> list[Check]:
    if not classes or not (unknown := sorted({str(result.label) for result in results} - set(classes))):
        return []
    detail = (
        f"The model never learned {', '.join(unknown[:10])}, so those fruit count as wrong. "
        f"Its classes are {', '.join(classes)}."
    )
    return [Check("unknown_classes", detail)]


def _groups(cases: Sequence[Case], results: Sequence[CaseResult]) -> dict[str, dict[str, list[CaseResult]]]:
    attributes = {case.key: case.attributes for case in cases}
    groups: dict[str, dict[str, list[CaseResult]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        for attribute, value in attributes[result.key].items():
            groups[attribute][value].append(result)
    most = min(MOST_GROUPS, len(results) - 1)
    return {attribute: values for attribute, values in groups.items() if 2 <= len(values) <= most}


def natural_order(text: str) -> list[str | float]:
    """3h before 24h."""
    pieces = re.split(r"((?:^-)?[0-9]+(?:\.[0-9]+)?)", text.casefold())
    return [float(piece) if place % 2 else piece for place, piece in enumerate(pieces)]
