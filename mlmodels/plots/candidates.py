"""A comparison's candidates side by side: their curves, and each one's answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mlmodels.plots import answers
from mlmodels.plots.style import Plot, amount, lines
from mlmodels.report import Report

_LINEAR_UP_TO = 4  # times the shortest training


def candidate_plots(reports: Sequence[Report], names: Sequence[str]) -> Iterator[Plot]:
    by_name = dict(zip(names, reports, strict=True))
    for figure in ("loss", "accuracy"):
        for part in ("validation", "training"):
            found = {name: report.curves.get(f"{part}_{figure}") for name, report in by_name.items()}
            if curves := {name: values for name, values in found.items() if values}:
                yield _curves(part, figure, {name: by_name[name].curves["epochs"] for name in curves}, curves)
    for number, (name, report) in enumerate(by_name.items(), 1):
        if plot := next(answers.plots(report), None):
            yield replace(plot, name=f"candidate-{number}-{plot.name}", title=name, caption=f"{plot.title}.")


def _curves(part: str, figure: str, epochs: dict[str, list[float]], curves: dict[str, list[float]]) -> Plot:
    lengths = list(map(max, epochs.values()))
    scale = "log" if max(lengths) > _LINEAR_UP_TO * min(lengths) else "linear"
    y = amount("y", figure.capitalize(), zero=True)
    return Plot(
        f"{part}_{figure}",
        f"{part.capitalize()} {figure}",
        "In the first fold." if part == "validation" else "On the fruit that each network learned from.",
        lines(
            amount("x", "Epoch", whole=True, nice=False, type=scale),
            y | {"axis": {"format": ".0%"}} if figure == "accuracy" else y,
            epochs,
            curves,
        ),
    )
