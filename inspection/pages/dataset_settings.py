"""A dataset's description, scan settings and members."""

import json
import re
from contextlib import suppress
from typing import Any, get_args

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from datasets.problems import InputError
from datasets.scan_settings import ScanSettings, Segmentation
from inspection.access import dataset_for, may, user_of
from inspection.models import Dataset, Role
from inspection.pages.helpers import dataset_page, require_valid
from inspection.pages.invitations import InvitationForm
from inspection.services import datasets

_SETTINGS = ScanSettings.model_fields | Segmentation.model_fields


def _choice(name: str, label: str, *, unset: str | None = None) -> forms.ChoiceField:
    literal = _SETTINGS[name].annotation
    values = get_args(get_args(literal)[0] if unset else literal)
    choices = [*([("", unset)] if unset else []), *((value, value.replace("_", " ")) for value in values)]
    return forms.ChoiceField(choices=choices, label=label, required=False)


class SettingsForm(forms.Form):
    description = forms.CharField(max_length=2000, required=False)
    name_pattern = forms.CharField(required=False)
    tray_grid = forms.CharField(required=False)
    photos_show = _choice("photos_show", "Photos show", unset="default")
    method = _choice("method", "Segmentation")
    min_area = forms.IntegerField(required=False, label="Smallest fruit")
    split_touching = forms.BooleanField(required=False, label="Split touching fruit")
    reference_mode = _choice("reference_mode", "Reference mode")
    white_panel = forms.CharField(
        required=False, help_text="auto finds it in each scan. Or top, left, height, width."
    )
    panel_reflectance = forms.CharField(
        required=False, help_text="The white's own reflectance, such as 0.99."
    )
    units = _choice("units", "Values")
    reflectance_scale = forms.FloatField(required=False)
    saturation_level = forms.FloatField(required=False)
    wavelength_unit = _choice("wavelength_unit", "Wavelength unit", unset="as the files say")
    band_axis = _choice("band_axis", "Band axis", unset="default")
    wavelengths_nm = forms.CharField(
        required=False, label="Wavelengths in nm", widget=forms.Textarea({"rows": 2})
    )

    def __init__(self, dataset: Dataset, data: QueryDict | None = None) -> None:
        current = dataset.parsed_scan_settings()
        initial = current.model_dump(mode="json") | current.segmentation.model_dump()
        initial["tray_grid"] = current.tray_grid and f"{current.tray_grid.rows}x{current.tray_grid.columns}"
        initial["wavelengths_nm"] = ", ".join(map(str, current.wavelengths_nm or ()))
        if isinstance(box := initial["white_panel"], dict):
            initial["white_panel"] = ", ".join(map(str, box.values()))
        if isinstance(curve := initial["panel_reflectance"], dict):
            initial["panel_reflectance"] = json.dumps(curve)
        super().__init__(data, initial=initial | {"description": dataset.description})
        for name, field in self.fields.items():
            field.help_text = field.help_text or (name in _SETTINGS and _SETTINGS[name].description) or ""

    def show(self, refusal: InputError) -> None:
        """Each of its sentences beside the setting that it names."""
        for problem in filter(None, re.split(r" ?(?=scan_settings[.:])", refusal.detail)):
            place, _, words = problem.partition(": ")
            field = next((name for name in place.split(".") if name in self.fields), None)
            self.add_error(field, words if field else problem)

    def scan_settings(self) -> dict[str, object]:
        given: dict[str, Any] = {
            name: None if value == "" else value for name, value in self.cleaned_data.items()
        }
        given["segmentation"] = {
            name: given[name] for name in Segmentation.model_fields if given[name] is not None
        }
        given["wavelengths_nm"] = _numbers(given["wavelengths_nm"])
        if panel := given["white_panel"]:
            given["white_panel"] = "auto" if panel.lower() == "auto" else _numbers(panel)
        with suppress(
            TypeError, ValueError, RecursionError
        ):  # what is no JSON is refused in the settings' own words
            given["panel_reflectance"] = json.loads(given["panel_reflectance"])
        return {name: given[name] for name in ScanSettings.model_fields}


def _numbers(typed: str | None) -> list[str] | None:
    """A pasted column may have decimal commas. On one line, commas separate."""
    if typed is None:
        return None
    parts = re.split(r"[\s;]+", typed.strip("{}[] \r\n"))
    if len(parts) > 1 and all(re.fullmatch(r"\d+(,\d+)?", part) for part in parts):
        return [part.replace(",", ".") for part in parts]
    return [number for part in parts for number in part.split(",") if number]


class MemberForm(forms.Form):
    username = forms.CharField(max_length=150)
    role = forms.ChoiceField(choices=Role.choices, initial=Role.EDITOR, required=False)


def settings_page(request: HttpRequest, name: str) -> HttpResponse:
    user = user_of(request)
    dataset = dataset_for(user, name, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    form = SettingsForm(dataset, request.POST or None)
    if form.is_valid():
        try:
            description = form.cleaned_data["description"]
            datasets.change_dataset(
                dataset=dataset, description=description, scan_settings=form.scan_settings()
            )
            messages.success(request, "Saved. Stored scans keep their settings until you read them again.")
            return redirect("settings", name)
        except InputError as error:
            form.show(error)
    return _page(request, dataset, form, MemberForm())


def _page(
    request: HttpRequest, dataset: Dataset, form: SettingsForm, member_form: MemberForm
) -> HttpResponse:
    return dataset_page(
        request,
        dataset,
        "settings",
        "datasets/settings.html",
        form=form,
        members=dataset.memberships.select_related("user"),
        invitations=dataset.invitations.filter(expires_at__gt=timezone.now()),
        invitation_form=InvitationForm(prefix="invite"),
        member_form=member_form if may(user_of(request), dataset, Role.OWNER) else None,
    )


@require_POST
def set_member(request: HttpRequest, name: str) -> HttpResponse:
    """With no role, removes the member."""
    user = user_of(request)
    dataset = dataset_for(user, name, Role.OWNER)
    form = MemberForm(request.POST)
    try:
        datasets.set_role(dataset=dataset, **require_valid(form))
    except InputError as error:
        is_unknown = error.code == "unknown_user"
        detail = "There is no such user. Invite them by a link instead." if is_unknown else error.detail
        form.add_error("username", detail)
        return _page(request, dataset, SettingsForm(dataset), form)
    return redirect("settings", name) if may(user, dataset, Role.VIEWER) else redirect("home")
