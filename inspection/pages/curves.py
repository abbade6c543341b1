"""A network's curves while it trains. The model's page asks for them again and again."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from inspection.access import model_for, user_of
from inspection.pages.sketches import sketch
from inspection.services.checkpoints import live_curves
from mlmodels.checkpoints import Curves

_SIDES = {"training": "Training", "validation": "Validation", "stopping": "Set aside to stop on"}


def curves(request: HttpRequest, ref: str) -> HttpResponse:
    live = live_curves(model_for(user_of(request), ref))
    return render(request, "models/curves.html", {"sketches": list(_sketches(**live)) if live else []})


def _sketches(curves: Curves, most_epochs: int) -> Iterator[dict[str, Any]]:
    for figure in ("loss", "accuracy"):
        found = {title: curves.get(f"{side}_{figure}") for side, title in _SIDES.items()}
        if lines := {title: values for title, values in found.items() if values}:
            top = 1 if figure == "accuracy" else max(map(max, lines.values()))
            labels = ["100%" if figure == "accuracy" else f"{top:.3g}", "0", "Epoch", str(most_epochs)]
            yield sketch(figure.capitalize(), lines, curves["epochs"], (0, most_epochs), top, labels)
