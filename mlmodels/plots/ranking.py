"""The paired differences of a comparison."""

from collections.abc import Sequence

from mlmodels.cases import Target
from mlmodels.comparison import Ranking
from mlmodels.plots.style import BLUE, GREY, Plot, amount, layer, with_unit
from mlmodels.report_tables import figure_text


def ranking_plot(ranking: Ranking, names: Sequence[str], target: Target) -> Plot:
    """`names` are in the order of the reports that were ranked."""
    rows = [
        {
            "name": names[standing.index],
            "x": standing.behind,
            "low": standing.behind_interval[0],
            "high": standing.behind_interval[1],
            "tip": f"{names[standing.index]}: {figure_text(ranking.figure, standing.score)}",
        }
        for standing in ranking.standings
    ]
    x = amount("x", with_unit("RMSECV above the best", target), padding=12)
    if ranking.figure != "rmse":
        x |= {
            "title": f"{ranking.figure.replace('_', ' ').capitalize()} below the best",
            "axis": {"format": ".1~%"},
        }
    y = {
        "field": "name",
        "type": "nominal",
        "title": None,
        "scale": {"domain": [row["name"] for row in rows]},
        "axis": {
            "domain": False,
            "ticks": False,
            "labelLimit": 260,
            "labelPadding": 8,
            "labelOverlap": False,
        },
    }
    return Plot(
        "differences",
        "Paired differences",
        "Each bar is the 95% interval of the gap to the best, on the same fruit. "
        "One that reaches zero, or rests on a few fruit, is too close to tell.",
        {
            "height": 32 * len(rows),
            "title": f"Validation, {ranking.samples:,} fruit",
            "layer": [
                layer([{"x": 0}], {"type": "rule", "color": GREY, "strokeDash": [4, 3]}, x=x),
                layer(
                    rows,
                    {"type": "rule", "color": BLUE, "strokeWidth": 2},
                    x=x | {"field": "low"},
                    x2={"field": "high"},
                    y=y,
                ),
                layer(rows, {"type": "circle", "color": BLUE, "size": 70, "opacity": 1}, x=x, y=y),
            ],
        },
    )
