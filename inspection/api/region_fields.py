"""The fields that carry regions."""

from collections.abc import Mapping
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from datasets.limits import MAX_POLYGON_POINTS, MAX_SIDE
from datasets.regions.legend import typed_classes
from datasets.tables.options import CLASS_LENGTH, NAME_LENGTH
from inspection.api.fields import Files, Input, JsonObject, Uploads
from inspection.api.parsers import parse_json
from inspection.services.region_uploads import Meaning, Shape

MAX_SHAPES = 1000
WIDEST_BRUSH = 500


class ClassesField(JsonObject):
    def to_internal_value(self, data: object) -> dict[str, Any]:
        if isinstance(data, str) and not data.lstrip().startswith(("{", "[")):
            return typed_classes(data)
        return super().to_internal_value(data)


class Polygon(Input):
    value = serializers.CharField(max_length=CLASS_LENGTH, required=False, help_text="Its class; or `class`.")
    points = serializers.ListField(
        child=serializers.ListField(
            child=serializers.FloatField(min_value=-MAX_SIDE, max_value=2 * MAX_SIDE),
            min_length=2,
            max_length=2,
        ),
        min_length=1,
        max_length=MAX_POLYGON_POINTS,
        help_text="Each [x, y]: a pixel's column and row, from 0.",
    )
    brush = serializers.IntegerField(
        min_value=1,
        max_value=WIDEST_BRUSH,
        required=False,
        help_text="Makes it a stroke this many pixels wide.",
    )
    erase = serializers.BooleanField(default=False)

    def to_internal_value(self, data: Any) -> Shape:
        if isinstance(data, Mapping):
            spellings = {"class": "value", "label": "value", "name": "value", "polygon": "points"}
            data = {spellings.get(key, key): value for key, value in data.items()}
        given = super().to_internal_value(data)
        if given["erase"] == ("value" in given):
            raise serializers.ValidationError({"value": 'Give a class, as in "class": "bruise", or `erase`.'})
        return Shape(given.get("value"), given["points"], given.get("brush"))


@extend_schema_field(Polygon(many=True))
class Polygons(serializers.Field[list[Shape], Any, Any, Any]):
    """A list in a JSON body, or its text in a form."""

    def to_internal_value(self, data: Any) -> list[Shape]:
        listed = serializers.ListField(child=Polygon(), max_length=MAX_SHAPES)
        return listed.run_validation(parse_json(data) if isinstance(data, str) else data)


class RegionFiles(Input):
    file = Files(help_text="A mask image, .mat, .npy, ENVI classification with its header, or region export.")
    uploads = Uploads(help_text="The ids of resumable uploads, in place of `file`.")
    attribute = serializers.CharField(
        max_length=NAME_LENGTH, help_text="A class attribute, made if it is new."
    )
    classes = ClassesField(
        default=dict,
        help_text='Which colour, value or name means which class: {"green": "fat", "2": "meat"}.',
    )
    unmarked = serializers.CharField(
        max_length=CLASS_LENGTH,
        default=None,
        allow_null=True,
        allow_blank=True,
        help_text="The class of every other pixel. Without it they are ignored.",
    )
    replace = serializers.BooleanField(default=False, help_text="First retire the attribute's other regions.")


class NewRegions(RegionFiles):
    polygons = Polygons(default=list)


def meaning_in(given: Mapping[str, Any]) -> Meaning:
    return Meaning(given["attribute"], given["classes"], given["unmarked"], given["replace"])
