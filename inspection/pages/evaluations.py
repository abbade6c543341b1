"""Scoring a model on other labelled fruit, and correcting it by some of them."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse

from inspection.access import dataset_for, model_for, one_of, user_of, visible_datasets
from inspection.models import Model, Role
from inspection.pages.helpers import dataset_page, refusal_shown
from inspection.pages.report import report_context
from inspection.pages.schema_form import CommaList
from inspection.services.evaluations import correct_model, evaluate_model, visible_evaluations
from inspection.services.reports import StoredReport


class EvaluationForm(forms.Form):
    dataset = forms.ChoiceField(help_text="Fruit that the model learned from are left out.")
    target = forms.CharField(
        label="Labels", required=False, help_text="The attribute's name in that dataset."
    )

    def __init__(self, user: User, model: Model, data: QueryDict | None, dataset: str) -> None:
        super().__init__(data, initial={"dataset": dataset})
        names = visible_datasets(user).values_list("name", flat=True)
        self.fields["dataset"].choices = [("", "Choose a dataset"), *((name, name) for name in names)]  # type: ignore[attr-defined]
        self.fields["target"].widget.attrs["placeholder"] = model.training_set.target["name"]


class CorrectionForm(EvaluationForm):
    samples = CommaList(
        label="Correct by",
        required=False,
        widget=forms.Textarea({"rows": 3, "placeholder": "Every labelled fruit"}),
        help_text="Codes, with commas or line breaks between them. The other labelled fruit test the result. "
        "If you name none, each fruit is tested on a line fitted without it.",
    )


def evaluate(request: HttpRequest, ref: str, correcting: bool = False) -> HttpResponse:
    user = user_of(request)
    model = model_for(user, ref, Role.EDITOR if correcting else Role.VIEWER)
    form_class = CorrectionForm if correcting else EvaluationForm
    form = form_class(user, model, request.POST or None, request.GET.get("dataset", ""))
    if form.is_valid():
        with refusal_shown(request, form):
            given: dict[str, Any] = form.cleaned_data | {
                "dataset": dataset_for(user, form.cleaned_data["dataset"], Role.EDITOR)
            }
            service = correct_model if correcting else evaluate_model
            return redirect(service(model=model, user=user, **given))
    context = {"model": model, "form": form, "correcting": correcting}
    return dataset_page(request, model.name.dataset, "models", "models/evaluate.html", **context)


def evaluation_page(request: HttpRequest, pk: int) -> HttpResponse:
    evaluation = one_of(visible_evaluations(user_of(request)), pk)
    model = evaluation.model
    context = {"evaluation": evaluation, "model": model, "training_set": evaluation.training_set}
    if evaluation.report_id:
        context |= report_context(StoredReport(evaluation), reverse("api:evaluation-report", args=[pk]))
    return dataset_page(request, model.name.dataset, "models", "models/evaluation.html", **context)
