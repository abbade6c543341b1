"""What the viewer's script asks for: tiles, spectra, outlines, regions and heat maps."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_GET

from datasets.fruit import intersection
from datasets.limits import MAX_SIDE
from datasets.problems import InputError
from datasets.viewing.components import COMPONENTS
from datasets.viewing.tile import TILE_SIDE, Tile
from inspection import store
from inspection.access import dataset_for, model_for, one_of, row_for, user_of
from inspection.errors import NotFound, status_of
from inspection.models import Observation, Scan
from inspection.pages.helpers import require_valid
from inspection.services import region_layer, scan_heat
from inspection.services.attributes import attribute_named
from inspection.services.viewing import rendered, version_of

_KEPT = {"Cache-Control": "private, max-age=86400"}  # each address holds the version of what it shows
_LAYERS = ("natural", "bands", "mnf", "pca", "saturation", "regions", "heat")


def viewer_data(scan: Scan, fruit: Iterable[Observation]) -> dict[str, Any]:
    assert scan.calibration is not None
    address, bands = (scan.dataset.name, scan.pk), scan.calibration.band_set
    panel = scan.calibration.scan_settings.get("white_panel")
    return {
        **{name: getattr(scan, name) for name in ("id", "name", "modality", "height", "width")},
        "dataset": scan.dataset_id,
        "bands": bands.count,
        "wavelengths": bands.wavelengths_nm,
        "isTrueColour": scan.modality == "rgb" or _sees_colour(bands.wavelengths_nm),
        "units": scan.calibration.units,
        "components": min(COMPONENTS, bands.count),
        "tileSide": TILE_SIDE,
        "version": version_of(scan),
        "panel": panel if isinstance(panel, dict) else None,
        "firstAttribute": region_layer.FIRST_ATTRIBUTE,
        "colours": region_layer.COLOURS,
        "fruit": [
            {"id": one.pk, "position": one.position, "box": one.box, "code": one.sample and one.sample.code}
            for one in fruit
        ],
        "urls": {"view": reverse("scan-view", args=address), "regions": reverse("api:regions", args=address)},
    }


def _sees_colour(wavelengths_nm: list[float] | None) -> bool:
    return wavelengths_nm is not None and wavelengths_nm[0] <= 510 and wavelengths_nm[-1] >= 595


def _about_scan(answer: Callable[[HttpRequest, Scan], HttpResponse]) -> Callable[..., HttpResponse]:
    @require_GET
    @wraps(answer)
    def view(request: HttpRequest, name: str, pk: int) -> HttpResponse:
        try:
            return answer(request, one_of(dataset_for(user_of(request), name).scans.all(), pk))
        except InputError as error:
            return JsonResponse({"code": error.code, "detail": error.detail}, status=status_of(error))

    return view


@_about_scan
def describe(request: HttpRequest, scan: Scan) -> HttpResponse:
    return JsonResponse(rendered(scan, "describe"), headers=_KEPT)


class SpectrumQuery(forms.Form):
    x = forms.IntegerField(min_value=0, max_value=MAX_SIDE)
    y = forms.IntegerField(min_value=0, max_value=MAX_SIDE)
    side = forms.IntegerField(min_value=1, max_value=25)


@_about_scan
def spectrum(request: HttpRequest, scan: Scan) -> HttpResponse:
    given = require_valid(SpectrumQuery(request.GET))
    return JsonResponse({"values": rendered(scan, "spectrum", given["x"], given["y"], given["side"])})


class TileQuery(forms.Form):
    layer = forms.ChoiceField(choices=[(name, name) for name in _LAYERS])
    level = forms.IntegerField(min_value=0, max_value=12)
    row = forms.IntegerField(min_value=0, max_value=MAX_SIDE)
    column = forms.IntegerField(min_value=0, max_value=MAX_SIDE)
    planes = forms.RegexField(r"^[0-9]{1,5}(,[0-9]{1,5},[0-9]{1,5})?\Z", required=False)
    on_fruit = forms.BooleanField(required=False)
    without_shading = forms.BooleanField(required=False)
    attribute = forms.CharField(required=False)
    prediction = forms.IntegerField(required=False)


@_about_scan
def tile(request: HttpRequest, scan: Scan) -> HttpResponse:
    given = require_valid(TileQuery(request.GET))
    place, layer = (
        Tile.at(given["level"], given["row"], given["column"], scan.height, scan.width),
        given["layer"],
    )
    if layer == "regions":
        if not (attribute := attribute_named(scan.dataset, given["attribute"])):
            raise NotFound(f"There is no attribute {given['attribute']!r}. Reload the page.")
        return HttpResponse(region_layer.region_tile(scan, attribute, place), "image/png")
    if layer == "heat":
        picture = _heat_tile(request, scan, place, given["prediction"])
    elif layer == "bands":
        picture = rendered(scan, layer, place, _planes(given, scan, MAX_SIDE), given["on_fruit"])
    elif layer in ("mnf", "pca"):
        numbers = _planes(given, scan, COMPONENTS)
        picture = rendered(scan, "components", place, numbers, layer == "mnf", given["without_shading"])
    else:
        picture = rendered(scan, layer, place)
    return HttpResponse(picture, "image/png", headers=_KEPT)


def _planes(given: dict[str, Any], scan: Scan, most: int) -> list[int]:
    planes = [int(part) for part in (given["planes"] or "0").split(",")]
    if max(planes) >= min(most, scan.calibration.band_set.count if scan.calibration else 0):
        raise InputError("no_such_band", f"{scan.name} has no band or component {max(planes) + 1}.")
    return planes


def _heat_tile(request: HttpRequest, scan: Scan, place: Tile, pk: int) -> bytes:
    prediction = row_for(user_of(request), scan.predictions.select_related("model"), pk, "job__dataset")
    if not (maps := list(scan_heat.maps_of(prediction, scan))) or prediction.pictures_id is None:
        raise NotFound(f"Prediction {pk} has no heat map.")
    near = [(box, one.get("class_map", one["values"])) for box, one in maps if intersection(box, place.box)]
    source = prediction.model.manifest, maps[0][1]["kind"]
    return rendered(scan, "heat_tile", *source, place, store.path_of(prediction.pictures_id), near)


@_about_scan
def regions(request: HttpRequest, scan: Scan) -> HttpResponse:
    """Of the attribute that is asked for, or else of the likeliest."""
    if name := request.GET.get("attribute"):
        attribute = attribute_named(scan.dataset, name)
    else:
        attribute = region_layer.likeliest_attribute(scan)
    return JsonResponse(region_layer.layer_of(scan, attribute))


@_about_scan
def heat(request: HttpRequest, scan: Scan) -> HttpResponse:
    """Where the model's prediction of this scan is, or where to ask for one."""
    model = model_for(user_of(request), request.GET.get("model", ""))
    answer: dict[str, object] = {"predict": reverse("api:predictions", args=[model.ref])}
    if prediction := scan_heat.prediction_for(scan, model):
        answer |= {"prediction": reverse("api:prediction", args=[prediction.pk])}
        answer |= {"page": prediction.get_absolute_url()}
        for _, heatmap in list(scan_heat.maps_of(prediction, scan))[:1]:
            answer["legend"] = rendered(scan, "heat_legend", model.manifest, heatmap["kind"])
    return JsonResponse(answer)
