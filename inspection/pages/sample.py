"""One sample with all that is known of it, and renaming, merging and excluding it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from datasets.tables.options import NARROWING_LENGTH
from inspection.access import dataset_for, one_of, user_of
from inspection.models import Model, Role, Sample
from inspection.models.label import as_typed
from inspection.models.sample import CODE_LENGTH
from inspection.pages.helpers import dataset_page, page_of, refusal_shown
from inspection.pages.spectra_chart import charts_of
from inspection.services.labels import exclude, history_of
from inspection.services.runs import visible_runs
from inspection.services.sample_predictions import predictions_of
from inspection.services.sample_search import summarise
from inspection.services.samples import merge_into, rename_sample
from inspection.services.visibility import samples_of


class RenameForm(forms.Form):
    code = forms.CharField(max_length=CODE_LENGTH)


class MergeForm(forms.Form):
    into = forms.CharField(max_length=CODE_LENGTH, label="The other code")
    view = forms.CharField(max_length=NARROWING_LENGTH, required=False, label="As view")
    timepoint = forms.CharField(max_length=NARROWING_LENGTH, required=False, label="At timepoint")


def _sample(request: HttpRequest, name: str, pk: int, role: Role = Role.EDITOR) -> Sample:
    return one_of(samples_of(dataset_for(user_of(request), name, role)).select_related("dataset"), pk)


def sample_page(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    return _page(request, _sample(request, name, pk, Role.VIEWER))


def _page(request: HttpRequest, sample: Sample, **refused: forms.Form) -> HttpResponse:
    own_forms = {"rename_form": RenameForm(initial={"code": sample.code}), "merge_form": MergeForm()}
    summarise([sample])
    seen = sample.observations.current().select_related("scan", "source", "band_set")
    page = page_of(request, seen.defer("mask", "source__report").order_by("pk"))
    models = Model.objects.filter(training_set__cases__observation__sample=sample, bundle__isnull=False)
    runs = visible_runs(user_of(request)).filter(dataset=sample.dataset)
    answers = sample.run_answers.filter(run__in=runs, scan__deletion=None).order_by("-pk")
    answers = answers.select_related("run__model__name", "run__model__training_set")
    return dataset_page(
        request,
        sample.dataset,
        "samples",
        "samples/one.html",
        sample=sample,
        page=page,
        charts=charts_of(page),
        predictions=predictions_of(sample),
        run_answers=[one for one in answers[:20] if one.writer == one.run.writer],
        models=models.select_related("name").distinct()[:20],
        history=[one | {key: as_typed(one[key]) for key in ("old", "new")} for one in history_of(sample)],
        **(own_forms | refused),
    )


@require_POST
def rename(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    sample, form = _sample(request, name, pk), RenameForm(request.POST)
    if form.is_valid():
        with refusal_shown(request, form):
            return redirect(rename_sample(sample=sample, user=user_of(request), **form.cleaned_data))
    return _page(request, sample, rename_form=form)


@require_POST
def merge(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    sample, form = _sample(request, name, pk), MergeForm(request.POST)
    if form.is_valid():
        with refusal_shown(request, form):
            target = merge_into(source=sample, user=user_of(request), **form.cleaned_data)
            messages.success(request, f"{sample} is now part of {target}.")
            return redirect(target)
    return _page(request, sample, merge_form=form)


@require_POST
def set_exclusion(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    """Of the sample, or of one `observation` of it."""
    sample, chosen = _sample(request, name, pk), request.POST.get("observation", "")[:15]
    row = one_of(sample.observations.all(), int(chosen) if chosen.isdecimal() else 0) if chosen else sample
    exclude(row=row, reason=request.POST.get("reason", "")[:500], user=user_of(request))
    return redirect(sample)
