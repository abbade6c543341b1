"""Where lines and points lie in parts/chart.html, an SVG that needs no plotting library."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inspection.models import BandSet, Observation
from inspection.services.overview.counts import round_step

Floats = NDArray[np.float64]

_LEFT, _TOP, _MARGIN = 60, 10, 45
_MOST_POINTS = 700


def charts_of(observations: Iterable[Observation]) -> list[dict[str, Any]]:
    """One for each set of bands. Each observation gets the `colour` of its line, a number."""
    groups: dict[BandSet, list[Any]] = defaultdict(list)
    for index, observation in enumerate(observations):
        if observation.scan is None or observation.scan.modality == "cube":
            observation.colour = index % 6 + 1  # type: ignore[attr-defined]
            groups[observation.band_set].append(observation)
    charts = []
    for bands, members in groups.items():
        step = bands.count // _MOST_POINTS + 1
        positions = np.arange(1.0, bands.count + 1) if bands.array is None else bands.array
        spectra = np.array([one.mean_spectrum()[::step] for one in members], np.float64)
        charts.append(line_chart(bands, positions[::step], spectra, [one.colour for one in members]))
    return charts


def line_chart(
    bands: BandSet,
    positions: Floats,
    rows: Floats,
    colours: Sequence[int],
    size: tuple[int, int] = (710, 260),
) -> dict[str, Any]:
    chart, across, up = _frame(positions, rows, size)
    lines = [(colour, _polyline(across, own)) for colour, own in zip(colours, up, strict=True)]
    return chart | {"lines": lines, "title": "Band" if bands.array is None else "Wavelength (nm)"}


def scatter_chart(points: Floats, size: tuple[int, int]) -> tuple[dict[str, Any], list[tuple[str, str]]]:
    """Also gives each point's place."""
    chart, across, up = _frame(points[:, 0], points[:, 1], size)
    return chart, [(f"{x:.1f}", f"{y:.1f}") for x, y in zip(across, up, strict=True)]


def sparkline(seen: Observation) -> str:
    """The spectrum's shape, in a square of side 100."""
    values = seen.mean_spectrum().astype(np.float64)
    values = values[:: len(values) // 80 + 1]
    return _polyline(np.linspace(6, 94, len(values)), _axis(values, (80, 20))[0])


def _polyline(across: Floats, up: Floats) -> str:
    pairs = zip(across.tolist(), up.tolist(), np.isfinite(up).tolist(), strict=True)
    return " ".join(f"{x:.1f},{y:.1f}" for x, y, is_known in pairs if is_known)


def _frame(xs: Floats, ys: Floats, size: tuple[int, int]) -> tuple[dict[str, Any], Floats, Floats]:
    width, height = size
    right, bottom = width - 20, height - _MARGIN
    across, across_ticks = _axis(xs, (_LEFT, right))
    up, up_ticks = _axis(ys, (bottom, _TOP))
    sides = {"width": width, "height": height, "right": right, "bottom": bottom + 5}
    middles = {"centre": (_LEFT + right) // 2, "middle": bottom // 2}
    return sides | middles | {"across": across_ticks, "up": up_ticks}, across, up


def _axis(values: Floats, ends: tuple[int, int]) -> tuple[Floats, list[tuple[int, str]]]:
    """The values' places between the ends, and ticks at round numbers."""
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if finite.size else (0, 1)
    span = (high - low) or 1
    gap = round_step(span / 7)
    ticks = np.arange(np.ceil(low / gap), np.floor((low + span) / gap) + 1) * gap + 0
    scale = (ends[1] - ends[0]) / span
    return ends[0] + (values - low) * scale, [
        (round(ends[0] + (at - low) * scale), f"{at:g}") for at in ticks
    ]
