"""How training went: the CARS and SPA traces, the choice of components, and a network's curves."""

from collections.abc import Iterator, Sequence

from mlmodels.plots.style import BLUE, HEIGHT, ORANGE, WIDTH, Plot, Spec, amount, layer, lines, with_unit
from mlmodels.report import Report

_FEW_POINTS = 8
_FLATTERS = "The search minimised this error, so it flatters: quote the figures above."


def plots(report: Report) -> Iterator[Plot]:
    findings = report.findings
    error = amount("y", with_unit("RMSECV", report.target))
    if cars := findings.get("cars"):
        runs, run = range(1, len(cars["rmsecv"]) + 1), amount("x", "Monte Carlo run", whole=True, nice=False)
        kept = amount("y", "Bands kept", whole=True, zero=True)
        panels = [
            _trace(run | {"title": None}, kept, runs, cars["band_counts"], cars["chosen"]),
            _trace(run, error, runs, cars["rmsecv"], cars["chosen"]),
        ]
        capped = " The runs with less error kept too many." * (
            min(cars["rmsecv"]) < cars["rmsecv"][cars["chosen"]]
        )
        yield Plot(
            "cars",
            "CARS trace",
            f"Run {cars['chosen'] + 1} won, with {cars['band_counts'][cars['chosen']]} bands.{capped} "
            f"{_FLATTERS}",
            {
                "vconcat": [panel | {"width": WIDTH, "height": HEIGHT // 2 - 10} for panel in panels],
                "spacing": 8,
            },
        )
    if spa := findings.get("spa"):
        yield Plot(
            "spa",
            "SPA trace",
            f"{spa['band_counts'][spa['chosen']]} bands were kept. {_FLATTERS}",
            _trace(amount("x", "Bands", whole=True), error, spa["band_counts"], spa["rmsecv"], spa["chosen"]),
        )
    if errors := findings.get("rmsecv_by_components"):
        count, counts = int(findings["settings"]["components"]), range(1, len(errors) + 1)
        yield Plot(
            "components",
            "Choice of components",
            f"The model keeps {count}. {_FLATTERS}",
            _trace(amount("x", "PLS components", whole=True), error, counts, errors, count - 1),
        )
    for figure in ("loss", "accuracy"):
        parts = [part for part in ("training", "validation") if f"{part}_{figure}" in report.curves]
        if curves := {part.capitalize(): report.curves[f"{part}_{figure}"] for part in parts}:
            y = amount("y", figure.capitalize(), zero=True)
            yield Plot(
                figure,
                f"{figure.capitalize()} while training",
                "Validation is on fruit that this fit did not learn from."
                if len(curves) > 1
                else "On the training fruit.",
                lines(
                    amount("x", "Epoch", whole=True, nice=False),
                    y | {"axis": {"format": ".0%"}} if figure == "accuracy" else y,
                    report.curves["epochs"],
                    curves,
                ),
            )


def _trace(x: Spec, y: Spec, xs: Sequence[int], ys: Sequence[float], chosen: int) -> Spec:
    if len(xs) < _FEW_POINTS:  # Vega would put ticks between whole numbers, and round their labels
        x = x | {"axis": x["axis"] | {"values": list(xs)}}
    rows = [{"x": at, "y": value} for at, value in zip(xs, ys, strict=True)]
    points = [row | {"tip": "{x}: {y:.4g}".format(**row)} for row in rows]
    dot = {"type": "circle", "opacity": 1}
    return {
        "layer": [
            layer(rows, {"type": "line", "color": BLUE}, x=x, y=y),
            layer(points, dot | {"color": BLUE, "size": 16}, x=x, y=y),
            layer(points[chosen : chosen + 1], dot | {"color": ORANGE, "size": 90}, x=x, y=y),
        ]
    }
