"""Asking for a model or for a comparison."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from inspection.access import dataset_for, user_of, visible_models
from inspection.models import Comparison, Model, Role
from inspection.pages.helpers import dataset_page, refusal_shown
from inspection.pages.training_forms import ComparisonForm, TrainingForm
from inspection.services.comparisons import changed_options, compare_methods
from inspection.services.training import train_model


def train(request: HttpRequest, name: str) -> HttpResponse:
    return _ask(request, name, TrainingForm, train_model)


def compare(request: HttpRequest, name: str) -> HttpResponse:
    return _ask(request, name, ComparisonForm, compare_methods)


def _ask(
    request: HttpRequest,
    name: str,
    form_class: type[TrainingForm],
    service: Callable[..., Model | Comparison],
) -> HttpResponse:
    user = user_of(request)
    dataset = dataset_for(user, name, Role.EDITOR)
    like = visible_models(user).filter(name__dataset=dataset, pk=_number(request.GET.get("like", ""))).first()
    form = form_class(
        dataset, request.POST or None, _initial(like) if like else {"target": request.GET.get("target")}
    )
    if form.is_valid():
        with refusal_shown(request, form):
            return redirect(service(user=user, **form.arguments()))
    return dataset_page(
        request,
        dataset,
        "models",
        "models/train.html",
        form=form,
        comparing=form_class is ComparisonForm,
        ask_kind=form.has_error(NON_FIELD_ERRORS, "target_kind_needed") or form["target_kind"].value(),
    )


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _initial(model: Model) -> dict[str, Any]:
    """To train it again."""
    model = model.corrects or model
    return {
        "name": model.name.name,
        "target": model.name.target.name,
        "split": str(model.training_set.split),
        "method": [model.method],
        "options": changed_options(model),
    }
