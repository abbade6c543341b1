"""What all plots share: one column of a journal, and colours that survive colour blindness and grey print."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import vl_convert

from mlmodels.cases import Target

Spec = dict[str, Any]

INK, GREY = "#1d2126", "#8a929b"
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]  # Okabe and Ito
BLUE, ORANGE = COLOURS[:2]
WIDTH, HEIGHT = 420, 260

_DASHES = [[1, 0], [6, 3], [2, 2], [8, 3, 2, 3]]
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CONFIG = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "mark": {"aria": False},
    "line": {"strokeWidth": 1.6},
    "axis": {
        "grid": False,
        "domainColor": INK,
        "tickColor": INK,
        "labelFontSize": 12,
        "labelOverlap": True,
        "titleFontSize": 13,
        "titleFontWeight": "normal",
        "titlePadding": 8,
        "aria": False,
    },
    "axisQuantitative": {"tickCount": 6},
    "legend": {
        "orient": "top",
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titleOrient": "top",
        "titleLimit": WIDTH,
        "offset": 8,
        "symbolOpacity": 1,
        "symbolStrokeWidth": 2,
        "aria": False,
    },
    "title": {"anchor": "start", "frame": "group", "fontSize": 12, "fontWeight": "normal", "aria": False},
}


@dataclass(frozen=True)
class Plot:
    name: str
    title: str
    caption: str
    spec: Spec

    def svg(self) -> str:
        """Colours and sizes are attributes, not styles, so a page under a strict policy can hold it."""
        spec = {"width": WIDTH, "height": HEIGHT, "config": _CONFIG, **self.spec}
        return _NOT_XML.sub("", vl_convert.vegalite_to_svg(json.dumps(spec), allowed_base_urls=[]))


def layer(rows: Iterable[Spec], mark: Spec, **encoding: Spec) -> Spec:
    """A row's `tip` is read out by screen readers, and shown under the pointer on a page."""
    values = list(rows)
    if values and "tip" in values[0]:
        mark, encoding = mark | {"aria": True}, encoding | {"description": {"field": "tip"}}
    return {"data": {"values": values}, "mark": mark, "encoding": encoding}


def amount(field: str, title: str | None, *, whole: bool = False, **scale: object) -> Spec:
    axis = {"format": "d", "tickMinStep": 1} if whole else {"format": "~r"}
    return {
        "field": field,
        "type": "quantitative",
        "title": title,
        "axis": axis,
        "scale": {"zero": False, **scale},
    }


def series(names: Sequence[str], title: str | None = None) -> Spec:
    """The colour of each row's `series`."""
    colours = {"range": COLOURS} if len(names) <= len(COLOURS) else {"scheme": "tableau20"}
    return {
        "field": "series",
        "type": "nominal",
        "title": title,
        "scale": {"domain": list(names), **colours},
        "legend": {"columns": 4 if max(map(len, names)) <= 14 else 2, "symbolLimit": 50},
    }


def lines(
    x: Spec,
    y: Spec,
    xs: Sequence[float] | dict[str, list[float]],
    curves: dict[str, list[float]],
    title: str | None = None,
) -> Spec:
    rows = [
        {"x": at, "y": value, "series": name}
        for name, values in curves.items()
        for at, value in zip(xs[name] if isinstance(xs, dict) else xs, values, strict=True)
    ]
    colour = series(list(curves), title)
    colour["legend"]["symbolSize"] = 500  # long enough to show the dashes
    dash = colour | {"scale": {"domain": list(curves), "range": _DASHES}}
    return layer(rows, {"type": "line"}, x=x, y=y, color=colour, strokeDash=dash)


def with_unit(text: str, target: Target) -> str:
    return f"{text} ({target.unit})" if target.unit else text
