"""A network's curves while it trains. The model's page asks for them again and again."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from inspection.access import model_for, user_of
from inspection.pages.sketches import sketch
from inspection.services.checkpoints import live_curves

_SIDES = {"training": "Training", "validation": "Validation", "stopping": "Set aside to stop on"}


def curves(request: HttpRequest, ref: str) -> HttpResponse:
    live, sketches = live_curves(model_for(user_of(request), ref)), []
    for figure in ("loss", "accuracy") if live else ():
        assert live
        found = {title: live["curves"].get(f"{side}_{figure}") for side, title in _SIDES.items()}
        if lines := {title: values for title, values in found.items() if values}:
            top, last = 1 if figure == "accuracy" else max(map(max, lines.values())), live["most_epochs"]
            labels = ["100%" if figure == "accuracy" else f"{top:.3g}", "1", "Epoch", str(last)]
            sketches.append(sketch(figure.capitalize(), lines, range(1, last + 1), top, labels))
    return render(request, "models/curves.html", {"sketches": sketches})
