"""A dataset's attributes: adding one, and changing a name, kind, unit or factor."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from datasets.tables.options import NAME_LENGTH, UNIT_LENGTH
from inspection.access import dataset_for, one_of, user_of
from inspection.models import Edit, Role
from inspection.pages.helpers import dataset_page, refusal_shown
from inspection.services.attributes import change_attribute, create_attribute
from inspection.services.visibility import attributes_of


class AttributeForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH, help_text="Such as Brix, Variety or Bruise.")
    kind = forms.ChoiceField(choices={"number": "Number", "class": "Class"})
    unit = forms.CharField(max_length=UNIT_LENGTH, required=False)
    factor = forms.FloatField(
        initial=1, widget=forms.TextInput, help_text="2 for juice diluted 1:1. Readings stay as typed."
    )


def attributes(request: HttpRequest, name: str) -> HttpResponse:
    dataset = dataset_for(user_of(request), name, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    form = AttributeForm(request.POST or None)
    if form.is_valid():
        with refusal_shown(request, form):
            create_attribute(dataset=dataset, **form.cleaned_data)
            return redirect("label-grid", name)
    edits = Edit.objects.filter(attribute__dataset=dataset).select_related("attribute", "created_by")
    context = {"form": form, "attributes": attributes_of(dataset), "edits": edits[:50]}
    return dataset_page(request, dataset, "label-grid", "labels/attributes.html", **context)


@require_POST
def change(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    user, form = user_of(request), AttributeForm(request.POST)
    attribute = one_of(attributes_of(dataset_for(user, name, Role.EDITOR)), pk)
    if form.is_valid():
        with refusal_shown(request):
            change_attribute(attribute=attribute, user=user, **form.cleaned_data)
            messages.success(request, f"{attribute} was saved.")
    for field, errors in form.errors.items():
        messages.error(request, f"{attribute}, {field}: {errors[0]}")
    return redirect("attributes", name)
