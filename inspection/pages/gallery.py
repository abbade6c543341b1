"""Every fruit as a picture, to filter and to label in bulk."""

import io
from collections.abc import Sequence
from functools import lru_cache

from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.cache import cache_control
from PIL import Image

from datasets.problems import InputError
from inspection import store
from inspection.access import dataset_for, one_of, user_of
from inspection.models import Attribute, Dataset, Observation, Role
from inspection.pages.helpers import chosen_attribute, dataset_page, page_of, refusal_shown
from inspection.pages.samples import COMPARISONS, added_filter, filter_context, filters_in
from inspection.pages.spectra_chart import sparkline
from inspection.services.attributes import create_attribute
from inspection.services.placed_labels import label_fruit, verdicts_for
from inspection.services.regions import known_classes
from inspection.services.remembered import Listing, remembered
from inspection.services.sample_search import of_samples
from inspection.services.visibility import attributes_of

_PAGE_SIZE = 60
_PICTURE_SIDE = 240
_MOST_BUTTONS = 9  # one for each digit key


def gallery(request: HttpRequest, name: str) -> HttpResponse:
    dataset = dataset_for(user_of(request), name, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    if with_filter := added_filter(request):
        return with_filter
    attributes = list(attributes_of(dataset))
    shown, error = chosen_attribute(request, dataset, attributes), ""
    if request.method == "POST":
        try:
            return _label(request, dataset, attributes)
        except InputError as refusal:
            error = refusal.detail
    filters, fruit = filters_in(request, "by", "unnamed"), dataset.observations.current()
    if "unnamed" in request.GET:
        fruit = fruit.filter(sample=None)
    elif filters:
        every, fruit = fruit, fruit.none()
        with refusal_shown(request):
            fruit = of_samples(every, dataset, filters)
    loaded = Observation.objects.select_related("sample", "scan").defer("mask")
    pictures_first = fruit.order_by(F("scan_id").asc(nulls_last=True), "position", "pk")
    page = page_of(request, Listing(dataset, pictures_first, loaded, indexed=True), _PAGE_SIZE)
    verdicts = verdicts_for(page, [shown] if shown else [])
    for seen in page:
        seen.verdict = next(iter(verdicts[seen.pk]), None)
        seen.picture = picture_address(dataset, seen) if seen.scan_id else None
        seen.line = None if seen.scan_id else sparkline(seen)
        seen.chosen = str(seen.pk) in request.POST.getlist("fruit")
    is_class = shown is not None and shown.kind == "class"
    classes = remembered(dataset.pk, ("classes", shown.pk), lambda: known_classes(shown)) if shown else ()
    return dataset_page(
        request,
        dataset,
        "gallery",
        "gallery/gallery.html",
        page=page,
        attributes=attributes,
        shown=shown,
        classes=classes[:_MOST_BUTTONS] if is_class else (),
        can_narrow=any(seen.view or seen.timepoint for seen in page),
        comparisons=COMPARISONS,
        error=error,
        **filter_context(filters, by=shown and shown.pk),
    )


def _label(request: HttpRequest, dataset: Dataset, attributes: Sequence[Attribute]) -> HttpResponse:
    given = request.POST
    if "new_attribute" in given:
        with refusal_shown(request):
            made = create_attribute(dataset=dataset, name=given.get("new_attribute", ""), kind="class")
            return redirect(f"{request.path}?by={made.pk}")
        return redirect(request.path)
    attribute = next((one for one in attributes if str(one.pk) == given.get("attribute")), None)
    ids = [int(pk) for pk in given.getlist("fruit") if pk.isdecimal() and len(pk) < 16]
    # Given `sample__isnull=False`, SQLite would read every named fruit in place of these few.
    named = dataset.observations.current().exclude(sample=None).select_related("sample")
    fruit, value = list(named.filter(pk__in=ids)), given.get("class") or given.get("value", "").strip()
    if attribute is None or not ids or not value:
        raise InputError("invalid_label", "Select some fruit, and then choose or type their label.")
    if len(fruit) < len(set(ids)):
        raise InputError("fruit_replaced", "Some of these fruit have changed meanwhile. Select them again.")
    narrowly = "narrowly" in given
    count = label_fruit(
        fruit=fruit, attribute=attribute, value=value, narrowly=narrowly, user=user_of(request)
    )
    messages.success(request, f"Saved {count} label{pluralize(count)}: {attribute} is {value}.")
    return redirect(request.get_full_path())


def picture_address(dataset: Dataset, seen: Observation) -> str:
    assert seen.scan is not None
    return f"{reverse('fruit-picture', args=[dataset.name, seen.pk])}?v={(seen.scan.overlay_id or '')[:8]}"


@cache_control(private=True, max_age=24 * 3600)
def picture(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    """Cut from the scan's stored overlay, so that no cube is opened."""
    pictured = dataset_for(user_of(request), name).observations.outside_bin().exclude(scan__overlay=None)
    seen = one_of(pictured.select_related("scan"), pk)
    scan, box = seen.scan, seen.box
    assert scan is not None
    assert box is not None
    whole = _overlay(scan.overlay_id)
    scale, margin = whole.width / scan.width, 0.06 * max(box["width"], box["height"])
    left, top = max(0, box["left"] - margin), max(0, box["top"] - margin)
    right = min(scan.width, box["left"] + box["width"] + margin)
    bottom = min(scan.height, box["top"] + box["height"] + margin)
    part = whole.crop((int(left * scale), int(top * scale), int(right * scale) + 1, int(bottom * scale) + 1))
    part.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE))
    content = io.BytesIO()
    part.save(content, "JPEG", quality=88)
    return HttpResponse(content.getvalue(), content_type="image/jpeg")


@lru_cache(maxsize=2)  # a tray's fruit are asked for one after another
def _overlay(sha256: str) -> Image.Image:
    with Image.open(store.path_of(sha256)) as stored:
        return stored.convert("RGB")
