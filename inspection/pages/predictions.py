"""Trying a model on a new scan or table, and looking at its answer."""

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from inspection.access import model_for, row_for, user_of
from inspection.models import Prediction, Scan
from inspection.pages.helpers import dataset_page, page_of, refusal_shown
from inspection.pages.references_form import ReferencesForm, files_field
from inspection.services import jobs, predictions

_WAIT_SECONDS = 3  # most answers come sooner, and then no progress bar flashes by
_SCANS_OFFERED = 200


class PredictForm(ReferencesForm):
    file = files_field("Scan or table", "Header, data and references together, a zip, or a table of spectra.")
    scan = forms.ModelChoiceField(
        Scan.objects.none(), label="Or a stored scan", required=False, empty_label="None"
    )


def predict(request: HttpRequest, ref: str) -> HttpResponse:
    user = user_of(request)
    model = model_for(user, ref)
    dataset = model.name.dataset
    form = PredictForm(request, dataset)
    newest = dataset.scans.order_by("-pk")
    form.fields["scan"].queryset = newest.filter(pk__in=newest[:_SCANS_OFFERED])  # type: ignore[attr-defined]
    if form.is_valid():
        with refusal_shown(request, form):
            made = predictions.predict(
                model=model, sent=form.sent(), scan=form.cleaned_data["scan"], user=user
            )
            jobs.wait_for(made.job, _WAIT_SECONDS)
            return redirect(made)
    return dataset_page(
        request,
        dataset,
        "models",
        "predictions/new.html",
        model=model,
        form=form,
        has_scans=newest.exists(),
        page=page_of(request, model.predictions.select_related("job", "created_by").defer("answer"), 20),
        address=request.build_absolute_uri(reverse("api:predictions", args=[ref])),
    )


def prediction_page(request: HttpRequest, pk: int) -> HttpResponse:
    rows = Prediction.objects.select_related("job__dataset", "model__name__target")
    prediction = row_for(user_of(request), rows, pk, "job__dataset")
    answer = predictions.answer_of(prediction, lambda name: reverse("api:prediction-file", args=[pk, name]))
    page = Paginator(answer["results"], 100).get_page(request.GET.get("page"))
    for result in page:
        result["chances"] = sorted((result["probabilities"] or {}).items(), key=lambda pair: -pair[1])[:4]
    return dataset_page(
        request,
        prediction.job.dataset,
        "models",
        "predictions/one.html",
        prediction=prediction,
        model=prediction.model,
        answer=answer,
        page=page,
    )
