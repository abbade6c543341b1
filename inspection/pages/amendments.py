"""Correcting one answer of a prediction."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from datasets.problems import InputError
from inspection.access import dataset_for, may, user_of, visible_datasets
from inspection.models import Role
from inspection.pages.helpers import dataset_page, refusal_shown
from inspection.pages.predictions import prediction_for, shown_answer
from inspection.services import jobs
from inspection.services.amendments import amend, result_at, usual_dataset

_WAIT_SECONDS = 5


class AmendmentForm(forms.Form):
    value = forms.CharField(
        widget=forms.TextInput({"list": "classes", "autofocus": True, "autocomplete": "off"})
    )
    code = forms.CharField(
        label="Sample code",
        required=False,
        help_text="If the dataset has this fruit already, give its code, so that it stays one sample.",
    )
    dataset = forms.ChoiceField(label="Add it to")


def correct(request: HttpRequest, pk: int, position: int) -> HttpResponse:
    user, prediction = user_of(request), prediction_for(request, pk)
    result_at(prediction, position)
    [result] = [one for one in shown_answer(prediction)["results"] if one["position"] == position]
    usual, target = usual_dataset(prediction), prediction.model.name.target
    offered = visible_datasets(user).filter(pk=usual.pk) if prediction.scan else visible_datasets(user)
    form = AmendmentForm(request.POST or None, initial={"dataset": usual.name})
    form.fields["dataset"].choices = [(one.name, one.name) for one in offered if may(user, one, Role.EDITOR)]  # type: ignore[attr-defined]
    form.fields["value"].label = f"True {target.title}"
    form.fields["code"].widget.attrs["placeholder"] = result.get("sample") or "Optional"
    if form.is_valid():
        with refusal_shown(request, form):
            given: dict[str, Any] = form.cleaned_data | {
                "dataset": dataset_for(user, form.cleaned_data["dataset"], Role.EDITOR)
            }
            made = amend(prediction=prediction, position=position, user=user, **given)
            jobs.wait_for(made.job, _WAIT_SECONDS)
            if made.job.error_detail:
                raise InputError(made.job.error_code, made.job.error_detail)
            return redirect(prediction)
    context = {"prediction": prediction, "model": prediction.model, "result": result, "form": form}
    return dataset_page(request, prediction.job.dataset, "predictions", "predictions/correct.html", **context)
