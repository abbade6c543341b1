"""Small line charts that the web process draws itself, for parts/sketch.html. Reports use mlmodels.plots."""

from collections.abc import Mapping, Sequence
from typing import Any

_WIDTH, _HEIGHT = 420, 170


def sketch(
    title: str,
    lines: Mapping[str, Sequence[float]],
    xs: Sequence[float],
    ends: tuple[float, float],
    top: float,
    labels: Sequence[str],
) -> dict[str, Any]:
    """Each line starts at the first of `xs`. `labels` are for the top, and both ends and the middle of x."""
    low, span = ends[0], (ends[1] - ends[0]) or 1

    def point(x: float, y: float) -> str:
        return f"{_WIDTH * (x - low) / span:.1f},{_HEIGHT * (1 - y / (top or 1)):.1f}"

    return {
        "title": title,
        "labels": labels,
        "lines": {name: " ".join(map(point, xs, ys)) for name, ys in lines.items()},
    }
