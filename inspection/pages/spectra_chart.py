"""Where a sample's mean spectra lie in samples/spectra.html, an SVG that needs no plotting library."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inspection.models import BandSet, Observation

_ACROSS, _UP = (60, 690), (215, 10)
_MOST_POINTS = 700


def charts_of(observations: Iterable[Observation]) -> list[dict[str, Any]]:
    """One for each set of bands. Each observation gets the `colour` of its line, a number."""
    groups: dict[BandSet, list[Observation]] = defaultdict(list)
    for index, observation in enumerate(observations):
        if observation.band_set.count > 3 or not observation.scan_id:  # a photo's colours are no spectrum
            observation.colour = index % 6 + 1  # type: ignore[attr-defined]
            groups[observation.band_set].append(observation)
    return [_chart(bands, members) for bands, members in groups.items()]


def _chart(bands: BandSet, observations: list[Any]) -> dict[str, Any]:
    step = bands.count // _MOST_POINTS + 1
    positions = np.arange(1.0, bands.count + 1) if bands.array is None else bands.array
    across, across_ticks = _axis(positions[::step], _ACROSS)
    up, up_ticks = _axis(np.array([one.mean_spectrum()[::step] for one in observations], np.float64), _UP)
    lines = [
        (one.colour, " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(across, own, strict=True) if np.isfinite(y)))
        for one, own in zip(observations, up, strict=True)
    ]
    title = "Band" if bands.array is None else "Wavelength (nm)"
    return {"lines": lines, "across": across_ticks, "up": up_ticks, "title": title}


def _axis(
    values: NDArray[np.float64], ends: tuple[int, int]
) -> tuple[NDArray[np.float64], list[tuple[int, str]]]:
    """The values' places between the ends, and ticks at round numbers."""
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if finite.size else (0, 1)
    span = (high - low) or 1
    gap = min(gap for size in (1, 2, 5, 10) if (gap := size * 10 ** np.floor(np.log10(span / 7))) >= span / 7)
    ticks = np.arange(np.ceil(low / gap), np.floor((low + span) / gap) + 1) * gap + 0
    scale = (ends[1] - ends[0]) / span
    return ends[0] + (values - low) * scale, [
        (round(ends[0] + (at - low) * scale), f"{at:g}") for at in ticks
    ]
