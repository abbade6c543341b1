"""Uploading masks and ENVI region exports: one for its scan, or many that find their scans by name."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from datasets.problems import InputError
from datasets.regions.legend import typed_classes
from datasets.tables.options import CLASS_LENGTH, NAME_LENGTH
from inspection.access import dataset_for, one_of, user_of
from inspection.models import Dataset, Region, Role
from inspection.pages.helpers import dataset_page, sent_files
from inspection.pages.references_form import files_field
from inspection.services import region_uploads
from inspection.services.region_layer import FIRST_ATTRIBUTE
from inspection.services.region_uploads import Meaning

_FIELD_OF_CODE = {"unclear_classes": "classes", "invalid_class": "classes", "not_a_class": "attribute"}


class MaskForm(forms.Form):
    file = files_field(
        "Mask", "An image, .mat, .npy, ENVI classification with its .hdr, or ENVI region export."
    )
    attribute = forms.CharField(max_length=NAME_LENGTH, label="What is marked", help_text="Such as defect.")
    classes = forms.CharField(
        required=False,
        label="Which colour, value or name means which class",
        help_text="Such as: green = bruise, 255 = rot. ENVI's own class names need nothing here.",
    )
    unmarked = forms.CharField(
        max_length=CLASS_LENGTH,
        required=False,
        label="Class of all other pixels",
        help_text="Such as sound, if every defect is marked. Left blank, they are ignored.",
    )
    replace = forms.BooleanField(required=False, label="Replace the regions that are there")

    def __init__(self, dataset: Dataset, data: Any = None) -> None:
        latest = (
            Region.objects.filter(attribute__dataset=dataset).values_list("attribute__name", flat=True).last()
        )
        super().__init__(data, initial={"attribute": latest or FIRST_ATTRIBUTE}, auto_id="mask-%s")

    def meaning(self) -> Meaning:
        given, text = self.cleaned_data, self.cleaned_data["classes"]
        classes = typed_classes(text.strip("{}").replace('"', ""))
        return Meaning(given["attribute"], classes, given["unmarked"], given["replace"])


def masks(request: HttpRequest, name: str, pk: int | None = None) -> HttpResponse:
    user = user_of(request)
    dataset = dataset_for(user, name, Role.EDITOR)
    scan = None if pk is None else one_of(dataset.scans.all(), pk)
    form, outcomes = MaskForm(dataset, request.POST or None), []
    if form.is_valid():
        try:
            if not (files := sent_files(request, "file")):
                raise InputError("no_file", "Choose a file.")
            if scan:
                _, notes = region_uploads.add_file(scan=scan, files=files, meaning=form.meaning(), user=user)
                messages.success(request, " ".join([f"The regions of {files[0].name} are saved.", *notes]))
                return redirect(f"{scan.get_absolute_url()}#regions")
            outcomes = region_uploads.add_files(
                dataset=dataset, files=files, meaning=form.meaning(), user=user
            )
        except InputError as error:
            form.add_error(_FIELD_OF_CODE.get(error.code, "file"), error.detail)
    saved = [one for one in outcomes if not one.error]
    failed = [one for one in outcomes if one.error]
    context = {"form": form, "scan": scan, "saved": saved, "failed": failed}
    return dataset_page(request, dataset, "upload", "regions/upload.html", **context)
