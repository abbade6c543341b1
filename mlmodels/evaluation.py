"""Scores a finished model on other labelled fruit."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from datasets.problems import InputError
from mlmodels.cases import Case, Progress
from mlmodels.chemometrics.rows import part
from mlmodels.inputs import Inputs
from mlmodels.metrics import CaseResult
from mlmodels.model import Model
from mlmodels.report import Report
from mlmodels.sides import joined

_CASES_A_STEP = 64


def evaluate(model: Model, cases: Sequence[Case], progress: Progress) -> Report:
    """Every case counts as a test case."""
    inputs, results = answer_cases(model, cases, progress)
    report = Report.of(model.manifest, inputs.cases, results)
    report.warnings = [*inputs.warnings, *report.warnings]
    return report


def answer_cases(model: Model, cases: Sequence[Case], progress: Progress) -> tuple[Inputs, list[CaseResult]]:
    cases = [replace(case, label=_label(model, case)) for case in cases]
    if not cases:
        raise InputError("too_few_labels", "No fruit has a label for this target. Label some first.")
    manifest = model.manifest
    cases = joined(cases, model.method, model.options, has_sound_class=manifest.sound_class is not None)
    inputs = model.inputs_for(cases, part(progress, 0, 0.7))
    results: list[CaseResult] = []
    for rows in np.array_split(np.arange(len(inputs)), math.ceil(len(inputs) / _CASES_A_STEP)):
        progress(0.7 + 0.3 * len(results) / len(inputs), f"Answered {len(results)} of {len(inputs)}")
        results += model.score(inputs[rows], "test")
    return inputs, results


def _label(model: Model, case: Case) -> str | float:
    """The label in the model's own spelling, since another study may capitalise its classes differently."""
    target, classes = model.manifest.target, model.manifest.classes
    if isinstance(case.label, str) != bool(classes) or not (classes or math.isfinite(float(case.label))):
        raise InputError(
            "bad_label",
            f"{target.name} of sample {case.sample} is {case.label!r}, but the model predicts a "
            f"{target.kind}. Use a dataset that records it in the same way.",
        )
    if not classes or case.label in classes:
        return case.label
    return next((name for name in classes if name.casefold() == str(case.label).casefold()), case.label)
