"""A dataset's models, and each model's page with its report."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from inspection.access import dataset_for, may, model_for, require, user_of, visible_models
from inspection.models import Model, Role, Sample
from inspection.pages.helpers import dataset_page, page_of, refusal_shown
from inspection.pages.predictions import predicting_context
from inspection.pages.report import main_figure, report_context
from inspection.services import training
from inspection.services.comparisons import label_of, visible_comparisons
from inspection.services.evaluations import visible_evaluations
from inspection.services.label_changes import changed_samples
from inspection.services.reports import StoredReport
from inspection.services.splits import describe, rule_of
from mlmodels.accepts import Accepts
from mlmodels.metrics import Metrics
from mlmodels.registry import method_named

_MOST_LISTED = 20
_MOST_CHECKED_AT_ONCE = 2000  # cases


def models(request: HttpRequest, name: str) -> HttpResponse:
    user = user_of(request)
    dataset = dataset_for(user, name)
    page = page_of(request, visible_models(user).filter(name__dataset=dataset))
    return dataset_page(
        request,
        dataset,
        "models",
        "models/list.html",
        page=page,
        rows=[_row(model) for model in page],
        comparisons=visible_comparisons(user).filter(training_set__dataset=dataset)[:_MOST_LISTED],
    )


def _row(model: Model) -> dict[str, Any]:
    metrics = Metrics.model_validate(model.manifest.get("metrics", {}))
    figures = [main_figure(metrics.validation, "validation"), main_figure(metrics.test, "test")]
    return {"model": model, "label": label_of(model), "figures": figures}


def model_page(request: HttpRequest, ref: str) -> HttpResponse:
    user = user_of(request)
    model = model_for(user, ref)
    training_set = model.training_set
    context: dict[str, Any] = {
        "model": model,
        "training_set": training_set,
        "method": method_named(model.method),
        "label": label_of(model),
        "split": training_set.split and describe(rule_of(training_set.split)),
        "versions": model.name.versions.select_related("job")[:_MOST_LISTED],
        "evaluations": [
            (one, one.metrics and main_figure(Metrics.model_validate(one.metrics).test, "test"))
            for one in visible_evaluations(user).filter(model=model)[:_MOST_LISTED]
        ],
        "accepts": model.manifest and Accepts.model_validate(model.manifest["accepts"]),
    }
    if model.bundle_id:
        context |= predicting_context(request, model, model.name.name if model.live else model.ref)
    # A correction's report shows the fruit of another dataset.
    if model.report_id and may(user, training_set.dataset, Role.VIEWER):
        context |= report_context(StoredReport(model), reverse("api:model-report", args=[model.ref]))
        if (context["report"].metrics.training.cases) <= _MOST_CHECKED_AT_ONCE:
            context |= _changed_labels(model)
    return dataset_page(request, model.name.dataset, "models", "models/one.html", **context)


def labels_changed(request: HttpRequest, ref: str) -> HttpResponse:
    """A large model's page asks for this once it has loaded."""
    model = model_for(user_of(request), ref)
    require(user_of(request), model.training_set.dataset, Role.VIEWER)
    template = "models/outdated_badge.html" if "badge" in request.GET else "models/labels_changed.html"
    return render(request, template, _changed_labels(model))


def _changed_labels(model: Model) -> dict[str, Any]:
    changed = changed_samples(model.training_set)
    samples = Sample.objects.filter(pk__in=[pk for _, pk in changed[:_MOST_LISTED] if pk]).select_related(
        "dataset"
    )
    return {"changed_count": len(dict(changed)), "changed": samples.order_by("code")}


@require_POST
def promote(request: HttpRequest, ref: str) -> HttpResponse:
    model = model_for(user_of(request), ref, Role.EDITOR)
    with refusal_shown(request):
        training.promote(model=model)
        messages.success(request, f"Scripts that ask for {model.name} now get {model.ref}.")
    return redirect(model)
