"""Uploading a bundle from the models page."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from inspection.access import dataset_for, user_of
from inspection.models import Role
from inspection.models.dataset import validate_url_name
from inspection.pages.helpers import refusal_shown, require_valid, sent_files
from inspection.services.model_uploads import upload_model


class _Names(forms.Form):
    name = forms.CharField(label="Name", required=False, max_length=64, validators=[validate_url_name])
    target = forms.CharField(label="Attribute", required=False)


@require_POST
def upload(request: HttpRequest, name: str) -> HttpResponse:
    user = user_of(request)
    dataset = dataset_for(user, name, Role.EDITOR)
    with refusal_shown(request):
        names = require_valid(_Names(request.POST))
        return redirect(upload_model(dataset=dataset, files=sent_files(request, "file"), user=user, **names))
    return redirect("models", dataset.name)
