"""The first page: a user's datasets, and the form for a new one."""

from django import forms
from django.db.models import Func, IntegerField, OuterRef, QuerySet, Subquery
from django.db.models import Model as Row
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from inspection.access import user_of, visible_datasets
from inspection.models import ModelName, Sample, Scan
from inspection.models.dataset import validate_url_name
from inspection.pages.helpers import page_of, refusal_shown
from inspection.services.datasets import create_dataset


class DatasetForm(forms.Form):
    name = forms.CharField(
        max_length=64, validators=[validate_url_name], help_text="Such as strawberries-2027."
    )
    description = forms.CharField(max_length=2000, required=False)


def home(request: HttpRequest) -> HttpResponse:
    user, form = user_of(request), DatasetForm(request.POST or None)
    if form.is_valid():
        with refusal_shown(request, form):
            return redirect(create_dataset(user=user, **form.cleaned_data))
    datasets = visible_datasets(user).annotate(
        scan_count=_count(Scan.objects.all()),
        sample_count=_count(Sample.objects.all()),
        model_count=_count(ModelName.objects.all()),
    )
    return render(request, "home.html", {"page": page_of(request, datasets), "form": form})


def _count(rows: QuerySet[Row]) -> Subquery:
    """Without grouping, which would take longer than the counting."""
    own = rows.filter(dataset=OuterRef("pk")).order_by()
    return Subquery(
        own.values(count=Func(function="COUNT", template="COUNT(*)", output_field=IntegerField()))
    )
