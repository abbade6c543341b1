"""How fast the score falls as a map's hottest pixels are removed."""

from collections.abc import Iterator

from mlmodels.map_report import MAP_NAMES
from mlmodels.plots.style import Plot, amount, lines, with_unit
from mlmodels.report import Report


def plots(report: Report) -> Iterator[Plot]:
    if not (maps := report.maps) or not maps.random:
        return
    curves = {MAP_NAMES[one.kind]: one.deletion.scores for one in maps.figures if one.deletion}
    percent = {"axis": {"format": ".0%"}}
    y = amount("y", with_unit(f"Predicted {report.target.name}", report.target))
    if report.classes:
        y = amount("y", "Probability of the answer", domain=[0, 1]) | percent
    which = ", those that were not judged sound" * (maps.deleted_from < maps.cases)
    yield Plot(
        "deletion",
        "Removing the hottest pixels",
        f"The mean of {maps.deleted_from} {maps.part} fruit{which}. "
        "A faithful map falls faster than a random one.",
        lines(
            amount("x", "Share of the fruit removed", nice=False) | percent,
            y,
            maps.removed,
            curves | {"Random": maps.random.scores},
        ),
    )
