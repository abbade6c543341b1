"""A stored report, put into words for models/report.html."""

from dataclasses import dataclass
from typing import Any

from inspection.pages.pixel_figures import pixel_context
from inspection.pages.schema_form import in_words
from inspection.services.reports import Miss, StoredReport
from mlmodels.map_report import MAP_NAMES, map_columns
from mlmodels.metrics import Figures
from mlmodels.report import Report, natural_order
from mlmodels.report_tables import RMSE_NAMES, SHARES, figure_names, figure_text

_ANSWER_PLOTS = ("predicted", "errors", "confusion", "damaged_shares", "class_maps")
_TABLES = {
    "figures": "Figures",
    "confusion": "Confusion matrix",
    "by_attribute": "Figures by attribute",
    "pixels": "Pixel figures",
    "cases": "Every answer",
    "bands": "Bands and spectra",
    "band_search": "Band search",
    "curves": "Training curves",
}


@dataclass(frozen=True)
class Shown:
    """One figure in words."""

    title: str
    value: str
    interval: str
    guess: str


def shown(figures: Figures, name: str, title: str = "") -> Shown:
    def text(value: float | None) -> str:
        return figure_text(name, value, figures.rmse)

    interval = " to ".join(map(text, figures.confidence.get(name, ())))
    guess = text(figures.guess[name]) if name in figures.guess else ""
    return Shown(title, text(getattr(figures, name)), interval, guess)


def main_figure(figures: Figures | None, part: str) -> Shown | None:
    if figures is None:
        return None
    if figures.accuracy is None:
        return shown(figures, "rmse", RMSE_NAMES[part])
    if not figures.has_verdicts:
        return shown(figures, "pixel_accuracy", "Pixel accuracy")
    return shown(figures, "accuracy", "Accuracy")


def report_context(stored: StoredReport, files: str) -> dict[str, Any]:
    """`files` is the address that the plots and tables lie under."""
    report = stored.summary
    names, parts = figure_names(report), report.parts
    part, figures = next(iter(parts.items()))
    second: tuple[str, ...] = ("f1",) if report.classes else ("r2", "rpd")
    if figures.pixels:
        second = ("f1", "pixel_accuracy") if figures.has_verdicts else ()
    rows = (
        names | SHARES | ({} if report.classes else {"rmse": ", ".join(RMSE_NAMES[part] for part in parts)})
    )
    plots, tables = stored.plots, stored.tables()
    if not figures.has_verdicts:  # a fruit's widest class is no verdict, so only pixels are judged
        rows = {name: rows[name] for name in ("pixel_accuracy", "in_domain")}
        plots = [plot for plot in plots if not plot.name.startswith("confusion")]
        tables = {name: table for name, table in tables.items() if name != "confusion"}
    return {
        "report": report,
        "files": files,
        "part": part,
        "figures": figures,
        "headline": [main_figure(figures, part), *(shown(figures, name, rows[name]) for name in second)],
        "no_better_than_guessing": _no_better_than_guessing(figures),
        "figure_rows": [
            (title, [shown(one, name) for one in parts.values()])
            for name, title in rows.items()
            if any(getattr(one, name) is not None for one in parts.values())
        ],
        "answer_plots": [plot for plot in plots if plot.name.startswith(_ANSWER_PLOTS)],
        "other_plots": [
            plot for plot in stored.plots if not plot.name.startswith((*_ANSWER_PLOTS, "deletion"))
        ],
        "map_plots": [plot for plot in stored.plots if plot.name == "deletion"],
        **_maps(report),
        **pixel_context(report),
        "by_attribute": _by_attribute(report),
        "worst": [(miss, *_miss_in_words(miss, figures.rmse)) for miss in stored.worst()],
        "tables": [(name, _TABLES[name]) for name in tables],
        "settings": {
            in_words(name): f"{value:.4g}" for name, value in report.findings.get("settings", {}).items()
        },
    }


def map_text(report: Report, title: str, value: float | None) -> str:
    if title == "IoU" and value is not None:
        return f"{value:.2f}"
    is_number = title in ("Score left", "By a random map") and not report.classes
    return figure_text("bias" if is_number else "accuracy", value, next(iter(report.parts.values())).rmse)


def _maps(report: Report) -> dict[str, Any]:
    if not (maps := report.maps):
        return {}
    found = {MAP_NAMES[one.kind]: map_columns(maps, one) for one in maps.figures}
    titles, rmse = list(next(iter(found.values()))), report.parts[maps.part].rmse

    def text(value: str | float) -> str:
        return value if isinstance(value, str) else figure_text("bias", value, rmse)

    return {
        "map_table": {
            "header": list(found),
            "rows": [
                (title, [map_text(report, title, one[title]) for one in found.values()]) for title in titles
            ],
        },
        "gallery": [(fruit, text(fruit.label), text(fruit.value)) for fruit in maps.gallery],
    }


def _no_better_than_guessing(figures: Figures) -> bool:
    name = (
        "pixel_accuracy"
        if figures.pixels and (not figures.has_verdicts or figures.guess["accuracy"] == 1)
        else "accuracy"
    )
    if name in figures.confidence:
        return figures.confidence[name][0] <= figures.guess[name]
    return "r2" in figures.confidence and figures.confidence["r2"][0] <= figures.guess["r2"]


def _by_attribute(report: Report) -> list[dict[str, Any]]:
    """One table for each attribute, with test and validation side by side."""
    parts = [part for part in report.parts if part in report.by_attribute]
    tables = []
    for attribute in dict.fromkeys(name for part in parts for name in report.by_attribute[part]):
        found = {part: groups for part in parts if (groups := report.by_attribute[part].get(attribute))}
        names = sorted({name for groups in found.values() for name in groups}, key=natural_order)
        rows = [
            (
                name,
                [(groups.get(name), main_figure(groups.get(name), part)) for part, groups in found.items()],
            )
            for name in names
        ]
        accuracy = "accuracy" if report.parts[parts[0]].has_verdicts else "pixel accuracy"
        titles = [f"{part} {accuracy}" if report.classes else RMSE_NAMES[part] for part in found]
        tables.append({"attribute": attribute, "titles": titles, "rows": rows})
    return tables


def _miss_in_words(miss: Miss, rmse: float | None) -> list[str]:
    """The label, the answer, and the error or the probability that the label got."""
    case = miss.case
    if case.probabilities is not None:
        return [str(case.label), str(case.value), f"{1 - case.error:.0%}"]
    label, value = float(case.label), float(case.value)
    return [figure_text("bias", number, rmse) for number in (label, value, value - label)]
