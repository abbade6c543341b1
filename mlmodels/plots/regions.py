"""Plots of a model that learned from regions: its maps, MNF, kernels, and the study's segmentations."""

from collections.abc import Iterator

from mlmodels.pixelwise.pictures import Tile, class_colours
from mlmodels.plots.style import BLUE, GREY, INK, WIDTH, Plot, Spec, amount, layer, lines
from mlmodels.report import Report

_LABEL, _GAP = 18, 6
_TALLEST = 112
_PICTURES = {
    "class_maps": ("Class maps", "Each fruit, its marked regions, and the class that each pixel was given."),
    "mnf_images": (
        "MNF images",
        "The components with most signal for their noise, where a fresh bruise shows first.",
    ),
    "kernels": (
        "The first layer's kernels",
        "The weights on the first three channels, as red, green and blue.",
    ),
    "feature_maps": (
        "The first layer's feature maps",
        "What each kernel makes of the first fruit of the class maps.",
    ),
    "segmentations": (
        "Four segmentations",
        "One scan, its channels, and what each classic method keeps of it.",
    ),
}


def plots(report: Report) -> Iterator[Plot]:
    findings = report.findings
    for name, rows in findings.get("pictures", {}).items():
        layers = _tiles(rows)
        if name == "class_maps":
            layers["layer"].append(_key(report))
        yield Plot(name, *_PICTURES[name], layers)
    if verdict := findings.get("verdict"):
        yield from _damaged_shares(report, verdict["area_threshold"])
    if mnf := findings.get("mnf"):
        points = [
            {
                "x": number,
                "y": max(value, 1e-3),
                "kept": number <= mnf["kept"],
                "tip": f"{number}: {value:.3g}",
            }
            for number, value in enumerate(mnf["eigenvalues"], 1)
        ]
        x, y = amount("x", "MNF component", whole=True, nice=False), amount("y", "Eigenvalue", type="log")
        colour = {"condition": {"test": "datum.kept", "value": BLUE}, "value": GREY}
        line = layer(
            [{"x": one["x"], "y": one["y"]} for one in points], {"type": "line", "color": GREY}, x=x, y=y
        )
        yield Plot(
            "mnf_eigenvalues",
            "MNF eigenvalues",
            f"The {mnf['kept']} kept, in blue, hold {mnf['share']:.1%} of the sum. Noise alone gives 1.",
            {
                "layer": [
                    line,
                    layer(points, {"type": "circle", "size": 50, "opacity": 1}, x=x, y=y, color=colour),
                ]
            },
        )
    if histograms := findings.get("histograms"):
        count = len(histograms["red"])
        x, y = amount("x", "Shade", whole=True, nice=False), amount("y", "Share of the pixels")
        spec = lines(x, y, [(step + 0.5) * 256 / count for step in range(count)], histograms)
        spec["encoding"]["color"]["scale"]["range"] = ["#d55e00", "#009e73", BLUE]
        yield Plot(
            "histograms",
            "Channel histograms",
            "Of that scan. Two peaks mean that a threshold can work.",
            spec,
        )


def _tiles(rows: list[list[Tile]]) -> Spec:
    step = WIDTH / max(map(len, rows))
    side = min(step - _GAP, _TALLEST)
    places: list[Spec] = [
        {"x": (column + 0.5) * step, "top": row * (side + _LABEL + _GAP), **tile}
        for row, tiles in enumerate(rows)
        for column, tile in enumerate(tiles)
    ]
    x, y = ({"field": field, "type": "quantitative", "scale": None} for field in ("x", "top"))
    images = [
        {"x": one["x"], "top": one["top"] + _LABEL + side / 2, "image": one["image"], "tip": one["label"]}
        for one in places
    ]
    labels = [{"x": one["x"], "top": one["top"] + _LABEL / 2, "label": one["label"]} for one in places]
    return {
        "height": len(rows) * (side + _LABEL + _GAP),
        "layer": [
            layer(images, {"type": "image", "width": side, "height": side}, x=x, y=y, url={"field": "image"}),
            layer(labels, {"type": "text", "color": INK, "limit": step}, x=x, y=y, text={"field": "label"}),
        ],
    }


def _key(report: Report) -> Spec:
    colours = [
        f"#{bytes(one).hex()}" for one in class_colours(report.classes, report.findings["sound_class"])
    ]
    scale = {"domain": report.classes, "range": colours}
    colour = {"field": "name", "type": "nominal", "title": None, "scale": scale, "legend": {"columns": 4}}
    return layer([{"name": name} for name in report.classes], {"type": "square", "opacity": 0}, color=colour)


def _damaged_shares(report: Report, threshold: float) -> Iterator[Plot]:
    dots = [
        {
            "x": case.damaged_share,
            "y": case.label,
            "shift": place * 0.618 % 1,
            "tip": f"{case.sample}: {case.damaged_share:.1%}",
        }
        for place, case in enumerate(report.cases)
        if case.side != "train" and case.damaged_share is not None
    ]
    if not dots:
        return
    x = amount("x", "Damaged share of the fruit", type="sqrt", zero=True)
    x["axis"] = {"format": ".0%", "values": [0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1]}
    y = {"field": "y", "type": "nominal", "title": "Label"}
    shift = {"field": "shift", "type": "quantitative", "scale": {"domain": [-0.4, 1.4]}}
    yield Plot(
        "damaged_shares",
        "Damaged share of each held-out fruit",
        f"A fruit counts as damaged beyond the line, at {threshold:.1%}.",
        {
            "layer": [
                layer(dots, {"type": "circle", "color": BLUE, "size": 36}, x=x, y=y, yOffset=shift),
                layer([{"x": threshold}], {"type": "rule", "color": INK, "strokeDash": [5, 3]}, x=x),
            ]
        },
    )
