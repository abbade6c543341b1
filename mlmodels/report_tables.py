"""A report's numbers as tables, and as words for people. Light."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mlmodels.metrics import CaseResult, Figures
from mlmodels.report import Report

CLASS_FIGURES = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1"}
NUMBER_FIGURES = {"rmse": "RMSE", "r2": "R²", "r": "R", "bias": "Bias", "mae": "MAE", "rpd": "RPD"}
SHARES = {"pixel_accuracy": "Pixel accuracy", "coverage": "Inside the 90% interval", "in_domain": "In domain"}
RMSE_NAMES = {"training": "RMSEC", "validation": "RMSECV", "test": "RMSEP"}

_FIGURE_HEADER = ["fruit", "cases", "figure", "value", "95% low", "95% high", "by guessing"]


class Table(NamedTuple):
    header: Sequence[str]
    rows: Iterable[Sequence[object]]


def figure_names(report: Report) -> dict[str, str]:
    return CLASS_FIGURES if report.classes else NUMBER_FIGURES


def figure_text(name: str, value: float | None, rmse: float | None = None) -> str:
    """A figure in the target's unit gets as many decimals as three digits of `rmse` take."""
    if value is None:
        return "–"
    if name in CLASS_FIGURES or name in SHARES:
        return f"{value:.1%}".replace("-", "−")
    decimals = {"r": 3, "r2": 3, "rpd": 2}.get(name)
    if decimals is None:
        decimals = int(np.clip(2 - np.floor(np.log10(rmse or abs(value) or 1)), 0, 8))
    return f"{value:z.{decimals}f}".replace("-", "−")


def tables_of(report: Report, cases: Iterable[CaseResult]) -> dict[str, Table]:
    """Those that have rows, by name. `cases` are read only if their table is."""
    tables = {"figures": Table(["part", *_FIGURE_HEADER], _figure_rows(report))}
    if report.classes:
        answers = list(next(iter(report.parts.values())).confusion or ())
        tables["confusion"] = Table(["part", "label ↓ answer →", *answers], _confusion_rows(report, answers))
    if any(report.by_attribute.values()):
        tables["by_attribute"] = Table(["part", "attribute", "group", *_FIGURE_HEADER], _group_rows(report))
    if any(figures.pixels for figures in report.parts.values()):
        header = ["part", "attribute", "group", "class", "pixels", "recall", "precision", "IoU"]
        tables["pixels"] = Table(header, _pixel_rows(report))
    tables["cases"] = _cases(report, cases)
    if report.spectra_before:
        tables["bands"] = _bands(report)
    if traces := [name for name in ("cars", "spa") if name in report.findings]:
        rows = [
            (name, step + 1, count, rmsecv, "yes" if step == report.findings[name]["chosen"] else "")
            for name in traces
            for step, (count, rmsecv) in enumerate(
                zip(report.findings[name]["band_counts"], report.findings[name]["rmsecv"], strict=True)
            )
        ]
        tables["band_search"] = Table(["search", "step", "bands", "RMSECV", "chosen"], rows)
    if report.curves:
        tables["curves"] = Table(list(report.curves), zip(*report.curves.values(), strict=True))
    return tables


def _listed(report: Report, part: str, figures: Figures) -> Iterator[tuple[object, ...]]:
    for name, title in (figure_names(report) | SHARES | {"rmse": RMSE_NAMES[part]}).items():
        if (value := getattr(figures, name)) is not None:
            low, high = figures.confidence.get(name, (None, None))
            yield figures.samples, figures.cases, title, value, low, high, figures.guess.get(name)


def _figure_rows(report: Report) -> Iterator[Sequence[object]]:
    for part, figures in report.parts.items():
        yield from ((part, *row) for row in _listed(report, part, figures))


def _group_rows(report: Report) -> Iterator[Sequence[object]]:
    for part, attributes in report.by_attribute.items():
        for attribute, groups in attributes.items():
            for group, figures in groups.items():
                yield from ((part, attribute, group, *row) for row in _listed(report, part, figures))


def _pixel_rows(report: Report) -> Iterator[Sequence[object]]:
    for part, whole in report.parts.items():
        for attribute, groups in {"": {"": whole}, **report.by_attribute.get(part, {})}.items():
            for group, figures in groups.items():
                for name, one in figures.pixels.by_class.items() if figures.pixels else ():
                    yield part, attribute, group, name, one.pixels, one.recall, one.precision, one.iou


def _confusion_rows(report: Report, answers: Sequence[str]) -> Iterator[Sequence[object]]:
    for part, figures in report.parts.items():
        for label, counts in (figures.confusion or {}).items():
            yield part, label, *(counts.get(answer, 0) for answer in answers)


def _cases(report: Report, cases: Iterable[CaseResult]) -> Table:
    def details(case: CaseResult) -> Sequence[object]:
        if case.probabilities is None:
            return float(case.value) - float(case.label), *(case.interval or (None, None))
        shares = [(case.shares or {}).get(name, 0) for name in mapped]
        return [*(case.probabilities.get(name, 0) for name in report.classes), *shares]

    named = [f"probability of {name}" for name in report.classes] or ["error", "90% low", "90% high"]
    mapped = report.classes if any(figures.pixels for figures in report.parts.values()) else []
    named += [f"share of {name}" for name in mapped]
    rows = (
        (case.sample, case.side, case.label, case.value, *details(case), "yes" if case.in_domain else "no")
        for case in cases
    )
    return Table(["sample", "side", "label", "answer", *named, "in domain"], rows)


def _bands(report: Report) -> Table:
    assert report.spectra_before is not None
    groups, chosen = report.spectra_before.groups, report.findings.get("selected_bands")
    columns: dict[str, Sequence[object]] = {"band": range(1, len(report.importance) + 1)}
    if report.wavelengths_nm:
        columns["nm"] = report.wavelengths_nm
    columns["importance"] = report.importance
    if chosen:
        columns["chosen"] = ["yes" if band in chosen else "" for band in range(len(report.importance))]
    columns |= {f"mean of {name}": spectrum for name, spectrum in groups.items()}
    if after := report.spectra_after:
        columns |= {f"preprocessed mean of {name}": spectrum for name, spectrum in after.groups.items()}
    return Table(list(columns), zip(*columns.values(), strict=True))
