"""One scan: its overlay and checks, and naming, drawing and discarding its fruit."""

from collections.abc import Callable
from functools import wraps

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from datasets.problems import InputError
from datasets.tables.options import NARROWING_LENGTH
from inspection.access import dataset_for, one_of, user_of
from inspection.models import Observation, Role, Scan
from inspection.pages.helpers import dataset_page, refusal_shown, require_valid
from inspection.pages.references_form import ReferencesForm
from inspection.services import scans
from inspection.services.fruit_names import name_fruit
from inspection.services.naming import PLACES, Naming


class ScanForm(ReferencesForm):
    view = forms.CharField(max_length=NARROWING_LENGTH, required=False)
    timepoint = forms.CharField(max_length=NARROWING_LENGTH, required=False)


class OutlineForm(forms.Form):
    polygon = forms.JSONField()
    fruit = forms.IntegerField(required=False)


def scan_page(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    dataset = dataset_for(user_of(request), name)
    scan = one_of(dataset.scans.select_related("job", "calibration__band_set"), pk)
    return dataset_page(
        request,
        dataset,
        "dataset",
        "scans/one.html",
        scan=scan,
        fruit=scan.observations.current()
        .select_related("sample")
        .defer("spectrum", "mask")
        .order_by("position"),
        files=scan.files.entries.exclude(role="extras").order_by("pk")[:12],
        previous=dataset.scans.filter(pk__lt=pk).last(),
        following=dataset.scans.filter(pk__gt=pk).first(),
        form=ScanForm(
            request, dataset, bound=False, initial={"view": scan.view, "timepoint": scan.timepoint}
        ),
    )


def _action(act: Callable[[HttpRequest, Scan], HttpResponse | None]) -> Callable[..., HttpResponse]:
    """An editor's POST, which returns to the scan's page unless it answers otherwise."""

    @require_POST
    @wraps(act)
    def view(request: HttpRequest, name: str, pk: int) -> HttpResponse:
        scan = one_of(dataset_for(user_of(request), name, Role.EDITOR).scans.all(), pk)
        response = None
        with refusal_shown(request):
            response = act(request, scan)
        return response or redirect(scan)

    return view


def _fruit(scan: Scan, pk: object) -> Observation:
    if not str(pk).isdecimal() or len(str(pk)) > 18:
        raise InputError("no_fruit", "Choose a fruit.")
    return one_of(scan.observations.current(), int(str(pk)))


@_action
def save_names(request: HttpRequest, scan: Scan) -> None:
    typed = {key.removeprefix("code-"): request.POST[key] for key in request.POST if key.startswith("code-")}
    codes = {_fruit(scan, pk).pk: str(code) for pk, code in typed.items()}
    name_fruit(scan=scan, codes=codes, user=user_of(request))
    messages.success(request, "The codes are saved.")


@_action
def draw(request: HttpRequest, scan: Scan) -> None:
    given = require_valid(OutlineForm(request.POST))
    replaces = _fruit(scan, given["fruit"]) if given["fruit"] else None
    scans.draw_fruit(scan=scan, polygon=given["polygon"], replaces=replaces, user=user_of(request))


@_action
def discard(request: HttpRequest, scan: Scan) -> None:
    scans.discard_fruit(observation=_fruit(scan, request.POST.get("fruit")), user=user_of(request))


@_action
def change(request: HttpRequest, scan: Scan) -> None:
    form = ScanForm(request, scan.dataset)
    given = require_valid(form)
    naming = Naming(view=given["view"], timepoint=given["timepoint"])
    cleared = [place for place in PLACES if getattr(scan, place) and not given[place]]
    scans.change_scan(scan=scan, sent=form.sent(), naming=naming, cleared=cleared, user=user_of(request))


@_action
def segment(request: HttpRequest, scan: Scan) -> None:
    scans.segment_again(scan=scan, user=user_of(request))
