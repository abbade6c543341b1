"""Each fruit in each scan, and each row of a spectra table."""

from pathlib import Path

from django.db.models import BigIntegerField, QuerySet
from django.http import HttpResponse, HttpResponseBase
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from datasets.export import write_envi_crop
from datasets.files import NamedFile
from datasets.pictures import mask_png
from inspection import store
from inspection.access import one_of
from inspection.api.base import ApiView
from inspection.api.exporting import FORMAT, ExportingView
from inspection.api.fields import Input, Output
from inspection.errors import NotFound
from inspection.models import Observation, Role, Scan
from inspection.services.exports import observations_sheet
from inspection.services.fruit_names import name_fruit
from inspection.services.pixels import open_calibrated
from inspection.services.remembered import Listing
from inspection.services.scans import discard_fruit
from inspection.web.downloads import zip_response
from inspection.web.spreadsheets import export


class BoxSerializer(serializers.Serializer[object]):
    top = serializers.IntegerField()
    left = serializers.IntegerField()
    height = serializers.IntegerField()
    width = serializers.IntegerField()


class ObservationSerializer(Output):
    url = serializers.SerializerMethodField()
    sample = serializers.CharField(source="sample.code", allow_null=True)
    box = BoxSerializer(allow_null=True)
    mask = serializers.SerializerMethodField(help_text="A PNG the size of the box, white on the fruit.")
    crop = serializers.SerializerMethodField(help_text="The fruit's calibrated pixels, as zipped ENVI.")

    class Meta:
        model = Observation
        fields = [
            *("url", "id", "scan", "position", "sample", "code_guessed", "view", "timepoint"),
            *("box", "mask", "crop", "drawn", "excluded"),
        ]

    def get_url(self, row: Observation) -> str:
        return self.link("observation", self.context["view"].dataset_name, row.pk)

    def get_mask(self, row: Observation) -> str | None:
        return f"{self.get_url(row)}mask/" if row.scan_id else None

    def get_crop(self, row: Observation) -> str | None:
        return f"{self.get_url(row)}crop/" if row.scan_id else None


def listed(rows: QuerySet[Observation]) -> QuerySet[Observation]:
    return rows.select_related("sample").defer("spectrum", "mask")


class ObservationFilter(filters.FilterSet):
    sample = filters.CharFilter("sample__code")
    scan = filters.NumberFilter("scan", min_value=0, max_value=BigIntegerField.MAX_BIGINT)
    named = filters.BooleanFilter("sample", "isnull", exclude=True)

    class Meta:
        model = Observation
        fields = ["view", "timepoint", "code_guessed"]


class Observations(ExportingView):
    serializer_class = ObservationSerializer
    queryset = Observation.objects.none()
    filterset_class = ObservationFilter

    @extend_schema(responses=ObservationSerializer(many=True), parameters=[FORMAT])
    def get(self, request: Request, name: str) -> HttpResponseBase:
        dataset = self.dataset()
        rows = dataset.observations.current().order_by("scan_id", "position", "pk")
        if self.export_format:
            return export(
                f"{name}-observations", self.export_format, *observations_sheet(self.filter_queryset(rows))
            )
        return self.answer_listing(
            Listing(dataset, self.filter_queryset(rows), listed(Observation.objects.all()), indexed=True)
        )


class ObservationChange(Input):
    sample = serializers.CharField(
        allow_null=True, allow_blank=True, help_text="A code; null takes the name away."
    )


class _OneObservation(ApiView):
    serializer_class = ObservationSerializer

    def scanned(self, role: Role = Role.VIEWER) -> tuple[Observation, Scan]:
        row = one_of(self.dataset(role).observations.outside_bin(), self.kwargs["pk"])
        if row.scan is None:
            raise NotFound(f"Observation {row.pk} is a row of a table, and so in no scan.")
        return row, row.scan


class OneObservation(_OneObservation):
    def get(self, request: Request, name: str, pk: int) -> Response:
        return self.answer(one_of(self.dataset().observations.outside_bin(), pk))

    @extend_schema(request=ObservationChange)
    def patch(self, request: Request, name: str, pk: int) -> Response:
        """Says which sample this fruit is."""
        row, scan = self.scanned(Role.EDITOR)
        name_fruit(scan=scan, codes={row.pk: self.parsed(ObservationChange)["sample"] or ""}, user=self.user)
        return self.get(request, name, pk)

    def delete(self, request: Request, name: str, pk: int) -> Response:
        """Discards what is no fruit. The scan is then numbered and checked again."""
        discard_fruit(observation=self.scanned(Role.EDITOR)[0], user=self.user)
        return Response(status=204)


class Mask(_OneObservation):
    @extend_schema(responses={(200, "image/png"): OpenApiTypes.BINARY})
    def get(self, request: Request, name: str, pk: int) -> HttpResponse:
        return HttpResponse(mask_png(self.scanned()[0].fruit()), content_type="image/png")


class CropDownload(_OneObservation):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, name: str, pk: int) -> HttpResponseBase:
        row, _ = self.scanned()
        assert row.calibration is not None
        folder, stem = store.new_scratch_folder(), f"fruit-{row.pk}"
        header = folder / f"{stem}.hdr"
        files: list[Path] = [
            header,
            write_envi_crop(open_calibrated(row.calibration).crop(row.fruit()), header),
        ]
        return zip_response(
            [NamedFile(path.name, path) for path in files], f"{stem}.zip", remove_after=folder
        )
