"""Slope and bias correction: carries a model over to a new season or camera with a few labelled fruit."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mlmodels.cases import Case, Progress
from mlmodels.evaluation import answer_cases
from mlmodels.intervals import half_width, with_crossed_intervals
from mlmodels.manifest import Correction
from mlmodels.model import Model
from mlmodels.report import Report
from mlmodels.split_rule import require_correctable

_MOST_FOLDS = 20
_SLOPE_DOUBT = 0.3  # how far from 1 a slope is expected to lie, before any fruit is seen


def correct(model: Model, cases: Sequence[Case], progress: Progress) -> tuple[Model, Report]:
    """Each fruit is tested on a line fitted without it. The new model's line is then fitted on them all."""
    require_correctable(model.manifest.target, len({case.sample for case in cases}))
    inputs, before = answer_cases(model.amended(correction=None), cases, progress)
    firsts = [rows[0] for rows in inputs.rows_by_case]
    answers, labels = np.array([one.value for one in before]), inputs.targets([])[firsts]
    samples, spectra = inputs.samples[firsts], inputs.spectra[firsts]

    folds, tested = samples % _MOST_FOLDS, []
    for fold in np.unique(folds):
        rest, rows = folds != fold, np.flatnonzero(folds == fold)
        line = _line(answers[rest], labels[rest], samples[rest])
        inside = model.domain.moved_to(spectra[rest], samples[rest]).holds(spectra[rows])
        values = line.slope * answers[rows] + line.bias
        tested.append(
            [
                before[row].model_copy(update={"value": value, "in_domain": holds})
                for row, value, holds in zip(rows, values.tolist(), inside.tolist(), strict=True)
            ]
        )
    results = with_crossed_intervals(tested)

    (low, high), measures = model.manifest.heat_scale, model.heatmap(None) == "pixel_map"
    corrected = replace(model, domain=model.domain.moved_to(spectra, samples)).amended(
        correction=_line(answers, labels, samples),
        interval_half_width=half_width(results),
        guess=float(labels.mean()),
        heat_scale=(min(low, labels.min()), max(high, labels.max())) if measures else (low, high),
    )
    report = Report.of(corrected.manifest, inputs.cases, results, corrected.score(inputs, "train"))
    report.warnings = [*inputs.warnings, *report.warnings]
    report.findings = {"rmse_uncorrected": float(np.sqrt(np.mean((answers - labels) ** 2)))}
    return corrected.amended(metrics=report.metrics), report


def _line(answers: NDArray[np.float64], labels: NDArray[np.number], samples: NDArray[np.intp]) -> Correction:
    """Least squares, with the slope held near 1 for as long as the fruit are too few or too alike to tell."""
    weights, count = 1 / np.bincount(samples)[samples], len(np.unique(samples))
    mean_answer, mean_label = np.average([answers, labels], axis=1, weights=weights)
    x, y = answers - mean_answer, labels - mean_label
    xx, xy, yy = weights @ (x * x), weights @ (x * y), weights @ (y * y)
    slope = 1.0
    if xx > 0 and yy > 0:
        doubt = max(0, yy - xy**2 / xx) / (count - 2) / _SLOPE_DOUBT**2
        slope = (xy + doubt) / (xx + doubt)
    return Correction(slope=slope, bias=mean_label - slope * mean_answer, samples=count)
