"""A scan's regions as the viewer shows them: its classes with their colours, and tiles."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db.models import Min, QuerySet, Sum

from datasets.fruit import Box, intersection
from datasets.viewing.tile import Tile, png_of
from inspection.models import Attribute, Region, Scan
from inspection.services.regions import known_classes, last_edit
from inspection.services.visibility import attributes_of

# Okabe and Ito's colours, which colour-blind people tell apart. The first show best on fruit.
COLOURS = ("#56b4e9", "#009e73", "#cc79a7", "#f0e442", "#0072b2", "#e69f00", "#ffffff", "#d55e00")
FIRST_ATTRIBUTE = "defect"
_MOST_CLASSES = 40  # an attribute with more is a batch or a date


def likeliest_attribute(scan: Scan) -> Attribute | None:
    """What was last marked here or elsewhere, or else what a model predicts. A variety is no good guess."""
    regions, targets = Region.objects.current(), scan.dataset.model_names.filter(target__kind="class")
    for guesses in (
        regions.filter(scan=scan).values_list("attribute"),
        regions.filter(attribute__dataset=scan.dataset).values_list("attribute"),
        targets.values_list("target"),
    ):
        if guess := guesses.last():
            return Attribute.objects.get(pk=guess[0])
    return _class_attributes(scan).filter(key=FIRST_ATTRIBUTE).first()


def _class_attributes(scan: Scan) -> QuerySet[Attribute]:
    return attributes_of(scan.dataset).filter(kind="class")


def class_colours(attribute: Attribute, others: Sequence[str] = ()) -> dict[str, str]:
    """In the order of first use, so that a class keeps its colour in every scan."""
    used = attribute.regions.order_by().values("value").annotate(first=Min("pk")).order_by("first")
    names = dict.fromkeys([*(one["value"] for one in used), *others[:_MOST_CLASSES]])
    return {name: COLOURS[at % len(COLOURS)] for at, name in enumerate(names)}


def layer_of(scan: Scan, attribute: Attribute | None) -> dict[str, Any]:
    edit, classes = last_edit(scan), []
    if attribute:
        own = scan.regions.current().filter(attribute=attribute).order_by()
        pixels, known = dict(own.values_list("value").annotate(Sum("pixels"))), known_classes(attribute)
        classes = [
            {"name": name, "colour": colour, "pixels": pixels.get(name, 0)}
            for name, colour in class_colours(attribute, known).items()
            if name in known
        ]
    return {
        "attribute": attribute and attribute.name,
        "attributes": list(_class_attributes(scan).values_list("name", flat=True)),
        "classes": classes,
        "last_edit": edit and edit.pk,
    }


def region_tile(scan: Scan, attribute: Attribute, tile: Tile) -> bytes:
    regions = scan.regions.current().filter(attribute=attribute)
    near = [pk for pk, box in regions.values_list("pk", "box") if intersection(Box(**box), tile.box)]
    colours = class_colours(attribute) if near else {}
    picture = np.zeros((*tile.shape, 4), np.uint8)
    for region in Region.objects.filter(pk__in=near).iterator(50):
        if shown := tile.over(Box(**region.box)):
            part = picture[shown[0]]
            part[region.at(*shown[1])] = list(bytes.fromhex(colours[region.value][1:] + "ff"))
            picture[shown[0]] = part
    codes = np.pad(picture.view(np.uint32)[..., 0], 1, "edge")
    around = codes[:-2, 1:-1], codes[2:, 1:-1], codes[1:-1, :-2], codes[1:-1, 2:]
    picture[(np.array(around) != codes[1:-1, 1:-1]).any(axis=0), :3] //= 2  # a dark rim shows on any skin
    return png_of(picture)
