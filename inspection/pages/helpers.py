"""What the pages' views share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from datasets.problems import InputError
from inspection.access import may, user_of
from inspection.models import Attribute, Dataset, Role
from inspection.services.overview.confounding import is_circumstance
from inspection.services.remembered import Listing
from inspection.store import HashedFile
from inspection.web.forms import ReceivedFile

_FIELD_OF_REFUSAL = {
    "bad_code": "code",
    "code_differs": "code",
    "code_needed": "code",
    "code_taken": "code",
    "invalid_label": "value",
    "name_taken": "name",
    "target_differs": "dataset",
    "unknown_sample": "into",
    "unknown_samples": "samples",
    "unknown_split": "split",
    "unknown_target": "target",
}


def dataset_page(
    request: HttpRequest, dataset: Dataset, tab: str, template: str, **context: Any
) -> HttpResponse:
    """Renders a template that extends datasets/layout.html. `tab` is the URL name of the tab to mark."""
    can_edit = may(user_of(request), dataset, Role.EDITOR)
    return render(request, template, {"dataset": dataset, "tab": tab, "can_edit": can_edit, **context})


def chosen_attribute(
    request: HttpRequest, dataset: Dataset, attributes: Sequence[Attribute]
) -> Attribute | None:
    """The one that `by` names, or else the likeliest to be the study's subject."""
    targets = set(dataset.model_names.values_list("target", flat=True))
    return min(
        attributes,
        key=lambda one: (
            str(one.pk) != request.GET.get("by"),
            one.pk not in targets,
            is_circumstance(one),
            one.kind != "class",
        ),
        default=None,
    )


def page_of(request: HttpRequest, rows: QuerySet[Any] | Listing, size: int = 50) -> Page[Any]:
    """For parts/pager.html, as `page`."""
    return Paginator(cast(Any, rows), size).get_page(request.GET.get("page"))


def sent_files(request: HttpRequest, field: str) -> list[HashedFile]:
    return [file.hashed for file in request.FILES.getlist(field) if isinstance(file, ReceivedFile)]


def require_valid(form: BaseForm) -> dict[str, Any]:
    """For a form that is not shown again, inside `refusal_shown`."""
    if not form.is_valid():
        faults = (f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items())
        raise InputError("invalid", " ".join(faults) or "The form is empty.")
    return form.cleaned_data


@contextmanager
def refusal_shown(request: HttpRequest, form: BaseForm | None = None) -> Iterator[None]:
    """Puts a service's refusal beside its field, on the form, or atop the next page, and carries on."""
    try:
        yield
    except InputError as error:
        if form is None:
            messages.error(request, error.detail)
        else:
            field = _FIELD_OF_REFUSAL.get(error.code)
            form.add_error(field if field in form.fields else None, ValidationError(error.detail, error.code))
