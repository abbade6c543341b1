"""Plots along the spectrum: mean spectra, chosen bands, and which wavelengths matter."""

from collections.abc import Iterator

from mlmodels.plots.style import BLUE, INK, ORANGE, Plot, amount, layer, lines, with_unit
from mlmodels.report import Report

_MOST_NAMED_BANDS = 40
_LABEL_GAP = 0.028  # of the axis; closer labels would print over each other


def plots(report: Report) -> Iterator[Plot]:
    before, after, target = report.spectra_before, report.spectra_after, report.target
    if before is None:
        return
    xs = report.wavelengths_nm or list(range(1, len(before.overall) + 1))
    x = amount("x", "Wavelength (nm)" if report.wavelengths_nm else "Band", whole=True, nice=False)
    y = amount("y", {"reflectance": "Reflectance", "counts": "Raw counts", None: "Value"}[report.units])
    groups = f"each class of {target.name}" if report.classes else f"each third of the range of {target.name}"
    learned = "The marked pixels" if "pictures" in report.findings else "The training fruit"
    legend = None if report.classes else with_unit(target.name, target)

    if chosen := report.findings.get("selected_bands"):
        unit = "{:.0f} nm" if report.wavelengths_nm else "band {}"
        marks = [{"x": xs[band], "y": before.overall[band], "tip": unit.format(xs[band])} for band in chosen]
        curve = [{"x": at, "y": value} for at, value in zip(xs, before.overall, strict=True)]
        named = _spaced([mark["x"] for mark in marks], _LABEL_GAP * (max(xs) - min(xs)))
        label = {"type": "text", "angle": 270, "align": "left", "y": -4, "fontSize": 10}
        listed = ", ".join(f"{at:.0f}" for at in sorted(mark["x"] for mark in marks))
        yield Plot(
            "chosen_bands",
            f"{len(chosen)} chosen band{'s' * (len(chosen) > 1)}",
            f"On the mean spectrum: {listed}{' nm' if report.wavelengths_nm else ''}."
            if len(chosen) <= _MOST_NAMED_BANDS
            else "On the mean spectrum. The table of bands lists them.",
            {
                "layer": [
                    layer([{"x": mark["x"]} for mark in marks], {"type": "rule", "color": "#f0cdb3"}, x=x),
                    layer(curve, {"type": "line", "color": INK}, x=x, y=y),
                    layer(marks, {"type": "circle", "color": ORANGE, "size": 40, "opacity": 1}, x=x, y=y),
                    layer([{"x": at} for at in named], label, x=x, text={"field": "x", "format": ".0f"}),
                ]
            },
        )
    weights = [{"x": at, "y": value} for at, value in zip(xs, report.importance, strict=True)]
    area = {"type": "area", "color": BLUE, "fillOpacity": 0.25, "line": {"color": BLUE, "aria": False}}
    yield Plot(
        "importance",
        "Which wavelengths matter" if report.wavelengths_nm else "Which bands matter",
        "How far the answers move when the values around a band change. The largest is 1.",
        layer(weights, area, x=x, y=amount("y", "Importance", domain=[0, 1])),
    )
    yield Plot(
        "spectra",
        "Mean spectra",
        f"{learned} in {groups}.",
        lines(x, y, xs, before.groups, legend),
    )
    if after:
        yield Plot(
            "spectra_preprocessed",
            "Mean spectra after preprocessing",
            f"{learned} in {groups}, as the method sees them.",
            lines(x, amount("y", "Preprocessed value"), xs, after.groups, legend),
        )


def _spaced(places: list[float], gap: float) -> list[float]:
    kept: list[float] = []
    for place in sorted(places):
        if not kept or place - kept[-1] >= gap:
            kept.append(place)
    return kept
