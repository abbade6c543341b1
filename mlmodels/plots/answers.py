"""Answers against labels: predicted against measured, errors, and confusion matrices."""

import random
from collections.abc import Iterator

from mlmodels.metrics import CaseResult, Figures
from mlmodels.plots.style import BLUE, GREY, INK, Plot, Spec, amount, layer, series, with_unit
from mlmodels.report import Report, validation_results
from mlmodels.report_tables import RMSE_NAMES, figure_text

_MOST_POINTS = 1000  # of each part


def plots(report: Report) -> Iterator[Plot]:
    held_out = {part: figures for part, figures in report.parts.items() if part != "training"}
    if report.classes:
        yield from (_confusion(part, figures) for part, figures in held_out.items())
    else:
        yield from _scatters(report, held_out)


def _scatters(report: Report, held_out: dict[str, Figures]) -> Iterator[Plot]:
    parts = {
        "Validation": validation_results(report.cases),
        "Test": [case for case in report.cases if case.side == "test"],
    }
    rows = [_point(name, case) for name, cases in parts.items() for case in _thinned(cases)]
    left_off = sum(map(len, parts.values())) - len(rows)
    thinned = f" A random {len(rows):,} of the {len(rows) + left_off:,} points are drawn." if left_off else ""
    names, target = [name for name, cases in parts.items() if cases], report.target
    look = {
        "color": series(names),
        "shape": series(names) | {"scale": {"domain": names, "range": ["circle", "triangle-up"]}},
    }
    mark = {"type": "point", "filled": True, "size": 42 if len(rows) < 400 else 18, "opacity": 0.7}
    guide = {"type": "line", "color": GREY, "strokeWidth": 1, "strokeDash": [4, 3]}

    low, high = _padded([row[axis] for row in rows for axis in "xy"])
    x = amount("x", with_unit(f"Measured {target.name}", target), domain=[low, high], nice=False)
    y = amount("y", with_unit(f"Predicted {target.name}", target), domain=[low, high], nice=False)
    summary = [
        f"{part.capitalize()}: {RMSE_NAMES[part]} {figure_text('rmse', figures.rmse)}, "
        f"R² {figure_text('r2', figures.r2)}, {figures.samples:,} fruit"
        for part, figures in reversed(held_out.items())
    ]
    diagonal = layer([{"x": end, "y": end} for end in (low, high)], guide, x=x, y=y)
    yield Plot(
        "predicted",
        "Predicted against measured",
        f"Each answer is from a fit that never saw that fruit. The dashed line is perfect.{thinned}",
        {
            "width": 340,
            "height": 340,
            "title": {"text": summary},
            "layer": [diagonal, layer(rows, mark, x=x, y=y, **look)],
        },
    )

    ends = _padded([row["x"] for row in rows])
    x = amount("x", x["title"], domain=ends, nice=False)
    y = amount("error", with_unit("Predicted minus measured", target))
    level = layer([{"x": end, "error": 0} for end in ends], guide, x=x, y=y)
    yield Plot(
        "errors",
        "Errors",
        f"A stray point may have a wrong label. A slope means that answers lean to the mean.{thinned}",
        {"height": 340, "layer": [level, layer(rows, mark, x=x, y=y, **look)]},
    )


def _thinned(cases: list[CaseResult]) -> list[CaseResult]:
    return cases if len(cases) <= _MOST_POINTS else random.Random(0).sample(cases, _MOST_POINTS)


def _point(name: str, case: CaseResult) -> Spec:
    label, value = float(case.label), float(case.value)
    tip = f"{case.sample}: measured {label:.5g}, predicted {value:.5g}"
    return {"x": label, "y": value, "error": value - label, "series": name, "tip": tip}


def _padded(values: list[float]) -> list[float]:
    room = 0.04 * (max(values) - min(values)) or 1
    return [min(values) - room, max(values) + room]


def _confusion(part: str, figures: Figures) -> Plot:
    confusion = figures.confusion or {}
    names = list(confusion)
    rows = [
        {"label": label, "answer": answer, "count": count, "share": count / (sum(counts.values()) or 1)}
        for label, counts in confusion.items()
        for answer, count in counts.items()
    ]
    side = max(24, min(110, 280 // len(names)))
    slanted = 7 * max(map(len, names)) > side
    axis = {"domain": False, "ticks": False, "labelPadding": 6, "labelOverlap": False}
    place = {"type": "nominal", "scale": {"domain": names}}
    x = place | {
        "field": "answer",
        "title": "Predicted",
        "axis": axis | {"labelAngle": -35 if slanted else 0},
    }
    y = place | {"field": "label", "title": "Label", "axis": axis}
    shade = {
        "field": "share",
        "type": "quantitative",
        "scale": {"domain": [0, 1], "range": ["#f3f6f9", BLUE], "interpolate": "rgb"},
        "legend": None,
    }
    ink = {"condition": {"test": "datum.share > 0.6", "value": "white"}, "value": INK}
    cells = [row | {"tip": "{count} labelled {label} and predicted {answer}".format(**row)} for row in rows]
    counted = f"{figures.cases:,} cases of " if figures.cases != figures.samples else ""
    accuracy = figure_text("accuracy", figures.accuracy)
    return Plot(
        f"confusion_{part}",
        f"Confusion matrix, {part}",
        "Each row is a label, shaded by its share. Right answers lie on the diagonal.",
        {
            "width": side * len(names),
            "height": side * len(names),
            "title": f"{part.capitalize()}: accuracy {accuracy}, {counted}{figures.samples:,} fruit",
            "layer": [
                layer(cells, {"type": "rect", "stroke": "white", "strokeWidth": 2}, x=x, y=y, fill=shade),
                layer(
                    rows,
                    {"type": "text", "fontSize": min(15, side // 2.4)},
                    x=x,
                    y=y,
                    text={"field": "count"},
                    color=ink,
                ),
            ],
        },
    )
