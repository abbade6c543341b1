"""One scan: the viewer and its checks, naming, drawing and discarding fruit, and the tray's settings."""

from collections.abc import Callable
from dataclasses import replace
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
from inspection.pages.masks import MaskForm
from inspection.pages.references_form import ReferencesForm
from inspection.pages.viewer import viewer_data
from inspection.services import scans
from inspection.services.datasets import change_dataset
from inspection.services.fruit_names import name_fruit
from inspection.services.intake import Sent
from inspection.services.naming import PLACES, Naming
from inspection.services.scan_heat import models_for


class ScanForm(ReferencesForm):
    modality = forms.ChoiceField(choices=[("rgb", "Photo"), ("xray", "X-ray")], required=False, label="Kind")
    view = forms.CharField(max_length=NARROWING_LENGTH, required=False)
    timepoint = forms.CharField(max_length=NARROWING_LENGTH, required=False)


class OutlineForm(forms.Form):
    polygon = forms.JSONField()
    fruit = forms.IntegerField(required=False)


class PanelForm(forms.Form):
    box = forms.JSONField(required=False)
    all_scans = forms.BooleanField(required=False)


class GridForm(forms.Form):
    rows = forms.IntegerField(min_value=1, required=False)
    columns = forms.IntegerField(min_value=1, required=False)
    all_scans = forms.BooleanField(required=False)


def scan_page(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    dataset = dataset_for(user_of(request), name)
    scan = one_of(dataset.scans.select_related("job", "calibration__band_set"), pk)
    fruit = (
        scan.observations.current().select_related("sample").defer("spectrum", "mask").order_by("position")
    )
    return dataset_page(
        request,
        dataset,
        "scans",
        "scans/one.html",
        scan=scan,
        fruit=fruit,
        viewer=viewer_data(scan, fruit) if scan.calibration else None,
        models=models_for(scan, user_of(request)),
        scan_settings=dataset.parsed_scan_settings(),
        mask_form=MaskForm(dataset),
        files=scan.files.entries.exclude(role="extras").order_by("pk")[:12],
        previous=dataset.scans.filter(pk__lt=pk).last(),
        following=dataset.scans.filter(pk__gt=pk).first(),
        form=ScanForm(
            request,
            dataset,
            bound=False,
            initial={"view": scan.view, "timepoint": scan.timepoint, "modality": scan.modality},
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
    sent = replace(form.sent(), modality=given["modality"] or None)
    scans.change_scan(scan=scan, sent=sent, naming=naming, cleared=cleared, user=user_of(request))


@_action
def set_panel(request: HttpRequest, scan: Scan) -> None:
    given = require_valid(PanelForm(request.POST))
    _set_and_read_again(request, scan, "white_panel", given["box"], given["all_scans"])


@_action
def set_grid(request: HttpRequest, scan: Scan) -> None:
    given = require_valid(GridForm(request.POST))
    if bool(given["rows"]) != bool(given["columns"]):
        raise InputError("invalid", "Give the tray's rows and its columns, or neither.")
    grid = given["rows"] and [given["rows"], given["columns"]]
    _set_and_read_again(request, scan, "tray_grid", grid, given["all_scans"])


def _set_and_read_again(
    request: HttpRequest, scan: Scan, setting: str, value: object, all_scans: bool
) -> None:
    change_dataset(dataset=scan.dataset, scan_settings={setting: value})
    chosen = scan.dataset.scans.all() if all_scans else scan.dataset.scans.filter(pk=scan.pk)
    scans.segment_all(scans=chosen, sent=Sent(), user=user_of(request))


@_action
def segment(request: HttpRequest, scan: Scan) -> None:
    scans.segment_again(scan=scan, user=user_of(request))
