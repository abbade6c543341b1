"""Labels: listing and exporting them, importing a table, and sending a few as JSON."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, PolymorphicProxySerializer, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from datasets.problems import InputError
from datasets.tables.cells import clean
from datasets.tables.options import NAME_LENGTH, NARROWING_LENGTH
from inspection.api.exporting import SAMPLE_FILTERS, ExportingView
from inspection.api.fields import Input, Output
from inspection.api.imports import ImportingView, ImportSerializer, NewImport
from inspection.errors import NotFound
from inspection.models import Label, Role
from inspection.services import exports
from inspection.services.attributes import attribute_named
from inspection.services.labels import Entry, set_labels
from inspection.services.remembered import Listing
from inspection.services.sample_search import asks_for_value, find_samples
from inspection.services.verdicts import Value, Verdict
from inspection.services.visibility import attributes_of
from inspection.web.spreadsheets import export

MOST_LABELS = 10_000
_NARROWING = ("view", "timepoint", "judge")


def _narrowing() -> serializers.CharField:
    return serializers.CharField(max_length=NARROWING_LENGTH, allow_blank=True, allow_null=True, default="")


class NewLabel(Input):
    sample = serializers.CharField(max_length=NAME_LENGTH)
    attribute = serializers.CharField(max_length=NAME_LENGTH)
    value = serializers.JSONField(
        allow_null=True, default=None, help_text="A number, a class or a list of readings."
    )
    view = _narrowing()
    timepoint = _narrowing()
    judge = _narrowing()
    clear = serializers.BooleanField(
        default=False, help_text="Removes the label. A blank value changes nothing."
    )


class LabelSerializer(Output):
    sample = serializers.CharField(source="sample.code")
    attribute = serializers.CharField(source="attribute.name")
    value = serializers.SerializerMethodField(
        "value_of", help_text="The mean times the attribute's factor, or the class."
    )
    readings = serializers.ListField(help_text="As typed.")
    flags = serializers.SerializerMethodField()
    created_by = serializers.CharField(source="created_by.username")

    class Meta:
        model = Label
        fields = [
            *("id", "sample", "attribute", "value", "readings", *_NARROWING),
            *("flags", "source", "created_by", "created_at"),
        ]

    def value_of(self, label: Label) -> Value | None:
        return Verdict.of(label).value if label.count else None

    def get_flags(self, label: Label) -> list[str]:
        return Verdict.of(label).flags if label.count else []


class SavedLabels(serializers.Serializer[Any]):
    status = serializers.CharField()
    labels = LabelSerializer(many=True, help_text="Those that changed.")


class Labels(ImportingView):
    serializer_class = LabelSerializer

    @extend_schema(
        responses=LabelSerializer(many=True),
        parameters=[*SAMPLE_FILTERS, *map(OpenApiParameter, ("attribute", *_NARROWING))],
    )
    def get(self, request: Request, name: str) -> HttpResponseBase:
        """The current labels. Any attribute filters them by their samples, as for `samples/`."""
        dataset = self.dataset()
        if wanted := request.GET.get("attribute"):
            if (attribute := attribute_named(dataset, wanted)) is None:
                raise NotFound(f"Dataset {dataset} has no attribute {wanted!r}.")
            labels = Label.objects.filter(attribute=attribute)
        elif asks_for_value(self.sample_filters("attribute", *_NARROWING)):
            labels = Label.objects.all()
        else:
            labels = Label.objects.filter(attribute__in=list(attributes_of(dataset)))
        labels = self.of_found_samples(self.narrowed(labels, *_NARROWING), dataset, "attribute", *_NARROWING)
        if self.export_format:
            return export(
                f"{dataset}-labels", self.export_format, *exports.labels_sheet(dataset, labels.current())
            )
        loaded = Label.objects.prefetch_related("sample", "attribute", "created_by")
        found, is_whole = labels.current().order_by("pk"), not self.sample_filters("attribute")
        return self.answer_listing(
            Listing(dataset, found, loaded, indexed=is_whole, count=labels.count_current)
        )

    @extend_schema(
        request={"multipart/form-data": NewImport, "application/json": NewLabel},
        responses={
            201: PolymorphicProxySerializer("LabelOutcome", [ImportSerializer, SavedLabels], None),
            202: ImportSerializer,
        },
    )
    def post(self, request: Request, name: str) -> Response:
        """Imports a table, or saves one label or a list of them. Each replaces the readings it names."""
        dataset, data = self.dataset(Role.EDITOR), request.data
        if isinstance(data, Mapping) and not {"sample", "labels"} & data.keys():
            return self.import_table(dataset, "labels")
        listed = data.get("labels", [data]) if isinstance(data, Mapping) else data
        given = NewLabel(data=listed, many=True, max_length=MOST_LABELS, allow_empty=False)  # type: ignore[call-arg]
        given.is_valid(raise_exception=True)
        changed = set_labels(dataset=dataset, entries=list(map(_entry, given.validated_data)), user=self.user)
        labels = Label.objects.filter(pk__in=[label.pk for label in changed]).order_by("pk")
        saved = {"status": "done", "labels": labels.select_related("sample", "attribute", "created_by")}
        return Response(SavedLabels(saved).data, status=201)


def _entry(given: dict[str, Any]) -> Entry:
    value = given["value"]
    if given["clear"] and value is not None:
        raise InputError("invalid_label", "Give a value or `clear`, not both.")
    place = {field: given[field] or "" for field in _NARROWING}
    readings = value if isinstance(value, list) else [value]
    return Entry(clean(given["sample"]), given["attribute"], readings, clear=given["clear"], **place)


class Template(ExportingView):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY}, parameters=SAMPLE_FILTERS)
    def get(self, request: Request, name: str) -> HttpResponseBase:
        """A sheet to fill in, with the samples' codes and a column for each attribute. XLSX by default."""
        dataset = self.dataset()
        sheet = exports.template_sheet(dataset, find_samples(dataset, self.sample_filters()))
        return export(f"{dataset}-template", self.export_format or "xlsx", *sheet)
