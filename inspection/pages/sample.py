"""One sample with all that is known of it, and renaming, merging and excluding it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from datasets.tables.options import NARROWING_LENGTH
from inspection.access import dataset_for, one_of, user_of
from inspection.models import Model, Role, Sample
from inspection.models.label import as_typed
from inspection.pages.helpers import dataset_page, page_of, refusal_shown
from inspection.pages.spectra_chart import charts_of
from inspection.services.labels import exclude, history_of
from inspection.services.sample_predictions import predictions_of
from inspection.services.sample_search import summarise
from inspection.services.samples import merge_into, rename_sample
from inspection.services.visibility import samples_of


def _sample(request: HttpRequest, name: str, pk: int, role: Role = Role.EDITOR) -> Sample:
    return one_of(samples_of(dataset_for(user_of(request), name, role)).select_related("dataset"), pk)


def sample_page(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    sample = _sample(request, name, pk, Role.VIEWER)
    summarise([sample])
    seen = sample.observations.current().select_related("scan", "source", "band_set")
    page = page_of(request, seen.defer("mask", "source__report").order_by("pk"))
    models = Model.objects.filter(training_set__cases__observation__sample=sample, bundle__isnull=False)
    return dataset_page(
        request,
        sample.dataset,
        "samples",
        "samples/one.html",
        sample=sample,
        page=page,
        charts=charts_of(page),
        predictions=predictions_of(sample),
        models=models.select_related("name").distinct()[:20],
        history=[one | {key: as_typed(one[key]) for key in ("old", "new")} for one in history_of(sample)],
    )


@require_POST
def rename(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    sample = _sample(request, name, pk)
    with refusal_shown(request):
        rename_sample(sample=sample, code=request.POST.get("code", ""), user=user_of(request))
    return redirect(sample)


@require_POST
def merge(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    sample = _sample(request, name, pk)
    view, timepoint = (request.POST.get(key, "").strip()[:NARROWING_LENGTH] for key in ("view", "timepoint"))
    with refusal_shown(request):
        into = request.POST.get("into", "")
        target = merge_into(source=sample, into=into, view=view, timepoint=timepoint, user=user_of(request))
        messages.success(request, f"{sample} is now part of {target}.")
        return redirect(target)
    return redirect(sample)


@require_POST
def set_exclusion(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    """Of the sample, or of one `observation` of it."""
    sample, chosen = _sample(request, name, pk), request.POST.get("observation", "")[:15]
    row = one_of(sample.observations.all(), int(chosen) if chosen.isdecimal() else 0) if chosen else sample
    exclude(row=row, reason=request.POST.get("reason", "")[:500], user=user_of(request))
    return redirect(sample)
