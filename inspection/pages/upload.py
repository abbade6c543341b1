"""The upload page. Its script (upload.js) sends one capture at a time; without it the form sends them all."""

import re
from dataclasses import replace

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from datasets.archives import is_zip
from datasets.image_sets import is_image
from datasets.modality import modality_spelled
from datasets.name_pattern import pattern_fields, read_name
from datasets.problems import InputError
from datasets.tables.options import NARROWING_LENGTH
from inspection.access import dataset_for, one_of, user_of
from inspection.models import Dataset, Role, Status
from inspection.pages.helpers import dataset_page, refusal_shown
from inspection.pages.references_form import ReferencesForm
from inspection.services import batches
from inspection.services.class_folders import DEFAULT_ATTRIBUTE, labels_in, look_like_classes
from inspection.services.datasets import change_dataset
from inspection.services.naming import AUTO, Naming, codes_for, read_codes
from inspection.services.uploads import clean_file_name

_LONGEST_DELAY_MS = 15_000


class UploadForm(ReferencesForm):
    name_pattern = forms.CharField(
        required=False,
        widget=forms.TextInput({"placeholder": "{sample}_{timepoint}_{view}"}),
        help_text="Reads codes out of file names. Other fields, as in {variety}/{sample}, become labels.",
    )
    modality = forms.ChoiceField(
        choices=[("", "Tell from the files"), ("rgb", "Photos"), ("xray", "X-rays"), ("cube", "Cubes")],
        required=False,
        label="Kind of scan",
        help_text="Left alone, a colour image is a photo and a grey one an X-ray.",
    )
    folder_attribute = forms.CharField(max_length=100, required=False)
    view = forms.CharField(
        max_length=NARROWING_LENGTH, required=False, help_text="Such as front. For all these scans."
    )
    timepoint = forms.CharField(max_length=NARROWING_LENGTH, required=False, help_text="Such as 24h.")
    number_trays = forms.BooleanField(
        required=False, label="Number fruit after their scan", help_text="tray7-1, tray7-2 and so on."
    )
    share_references = forms.BooleanField(required=False)
    samples = forms.CharField(
        required=False, strip=False, label="Codes", help_text="For one tray: A1, A2, A3"
    )

    def naming(self) -> Naming:
        given = self.cleaned_data
        samples = read_codes([given["samples"]]) or ([AUTO] if given["number_trays"] else [])
        return Naming(samples, given["view"], given["timepoint"])


def upload(request: HttpRequest, name: str) -> HttpResponse:
    dataset = dataset_for(user_of(request), name, Role.EDITOR)
    form = UploadForm(request, dataset, initial={"name_pattern": dataset.scan_settings.get("name_pattern")})
    outcomes: list[batches.Outcome] = []
    if form.is_valid():
        with refusal_shown(request, form):
            outcomes = _add(request, dataset, form)
    if request.headers.get("HX-Request"):
        return render(
            request, "scans/outcomes.html", {"dataset": dataset, "outcomes": outcomes, "form": form}
        )
    return dataset_page(request, dataset, "upload", "scans/upload.html", form=form, outcomes=outcomes)


def _add(request: HttpRequest, dataset: Dataset, form: UploadForm) -> list[batches.Outcome]:
    pattern = form.cleaned_data["name_pattern"] or None
    if pattern != dataset.scan_settings.get("name_pattern"):
        change_dataset(dataset=dataset, scan_settings={"name_pattern": pattern})
    return batches.add_batch(
        dataset=dataset,
        sent=replace(form.sent(), modality=form.cleaned_data["modality"] or None),
        naming=form.naming(),
        share_references=form.cleaned_data["share_references"],
        folder_attribute=form.cleaned_data["folder_attribute"]
        if "folder_attribute" in request.POST
        else None,
        user=user_of(request),
    )


@require_POST
def preview(request: HttpRequest, name: str) -> HttpResponse:
    """How the chosen files will be read, from their names alone."""
    dataset = dataset_for(user_of(request), name, Role.EDITOR)
    shares, numbers = "share_references" in request.POST, "number_trays" in request.POST
    chosen = {
        clean_file_name(one): index
        for index, one in enumerate(re.split(r"\r?\n", request.POST.get("names", "")))
    }
    pattern, fields, refusal = request.POST.get("name_pattern", "").strip(), [], ""
    try:
        fields = pattern_fields(pattern) if pattern else []
    except InputError as error:
        pattern, refusal = "", error.detail
    modality = modality_spelled(request.POST.get("modality", ""))
    grouping = batches.plan(list(chosen), share_references=shares, modality=modality, name_pattern=pattern)
    labels = labels_in(grouping.captures, pattern)
    labels = labels if look_like_classes(labels.values()) else {}
    rows = [
        {
            "capture": capture,
            "files": [(chosen[file], file.rpartition("/")[2]) for file in capture.files],
            "is_zip": is_zip(capture.name),
            "label": labels.get(capture.name),
            "may_be_photos": not modality and is_image(capture.files[0]) and len(capture.files) > 1,
            "reading": _reading(pattern, capture.name, numbers=numbers) if fields else None,
        }
        for capture in grouping.captures
    ]
    context = {
        "grouping": grouping,
        "rows": rows,
        "refusal": refusal,
        "shares": shares,
        "classes": sorted(set(labels.values())),
        "folder_attribute": request.POST.get("folder_attribute", DEFAULT_ATTRIBUTE),
    }
    return render(
        request, "scans/plan.html", {"dataset": dataset, "has_zips": any(map(is_zip, chosen)), **context}
    )


def _reading(pattern: str, name: str, *, numbers: bool) -> list[tuple[str, str]]:
    fields = read_name(pattern, name) or {}
    if numbers and "sample" in fields:  # numbering outranks the pattern
        fields["sample"] = f"{codes_for(name, [AUTO], [1], has_grid=False).by_position[1]}, …"
    return list(fields.items())


def outcome(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    dataset = dataset_for(user_of(request), name)
    scan = one_of(dataset.scans.select_related("job"), pk)
    # Hundreds of photos that each asked every second would slow the very work that they wait for.
    ahead = dataset.jobs.filter(kind="ingest", status=Status.QUEUED, pk__lte=scan.job_id).count()
    delay_ms = min(400 + 150 * ahead, _LONGEST_DELAY_MS)
    return render(request, "scans/outcome.html", {"dataset": dataset, "scan": scan, "delay_ms": delay_ms})
