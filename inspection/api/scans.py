"""Scans: uploading, looking at, mending and downloading them."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.http import HttpResponseBase
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from datasets.tables.options import NARROWING_LENGTH
from inspection import store
from inspection.access import one_of, require, row_for
from inspection.api.base import ApiView
from inspection.api.captures import CaptureFields, ModalityField, ReferenceFields, sent_in
from inspection.api.exporting import FORMAT, ExportingView
from inspection.api.fields import SLOW_FIELDS, CheckSerializer, Input, JsonObject, SlowOutput
from inspection.api.observations import ObservationSerializer, listed
from inspection.errors import NotFound
from inspection.models import Observation, Role, Scan, Status
from inspection.services import scans
from inspection.services.bin.deleting import delete_scan
from inspection.services.exports import scans_sheet
from inspection.services.file_sets import files_for_download
from inspection.services.naming import PLACES, Naming, read_codes
from inspection.web.downloads import file_response, zip_response
from inspection.web.spreadsheets import export


@extend_schema_field(OpenApiTypes.STR)
class CodesField(serializers.ListField):
    def to_internal_value(self, data: Any) -> list[str]:
        return read_codes(
            ["" if item is None else str(item) for item in (data if isinstance(data, list) else [data])]
        )


class NamingFields(Input):
    samples = CodesField(
        default=list,
        help_text="Codes in reading order, comma-separated, a blank for an empty cup; or `auto`.",
    )
    view = serializers.CharField(max_length=NARROWING_LENGTH, default="", allow_blank=True)
    timepoint = serializers.CharField(max_length=NARROWING_LENGTH, default="", allow_blank=True)
    attributes = JsonObject(default=dict, help_text="Labels for every fruit in the scan.")


def naming_in(given: Mapping[str, Any]) -> Naming:
    return Naming(given["samples"], given["view"], given["timepoint"], given["attributes"])


class NewScan(CaptureFields, NamingFields):
    folder_attribute = serializers.CharField(
        max_length=100,
        default="",
        allow_blank=True,
        help_text="Labels the fruit with the folder in its file's name, such as good in good/7.jpg, as a "
        "value of this attribute.",
    )


class ScanChange(ReferenceFields, NamingFields):
    modality = ModalityField(help_text="Reads a picture as a photo or as an X-ray.")


class Outline(Input):
    polygon = serializers.JSONField(help_text="Three or more points, each [x, y] in the scan's pixels.")
    replaces = serializers.IntegerField(
        required=False, help_text="The id of the observation that it redraws."
    )


class ScanSerializer(SlowOutput):
    units = serializers.CharField(source="calibration.units", allow_null=True)
    wavelengths_nm = serializers.ListField(
        child=serializers.FloatField(), source="calibration.band_set.wavelengths_nm", allow_null=True
    )
    observations = serializers.SerializerMethodField()
    checks = CheckSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField())
    overlay = serializers.SerializerMethodField(help_text="The scan with each fruit outlined and numbered.")
    preview = serializers.SerializerMethodField(help_text="A small copy of the overlay.")
    download = serializers.SerializerMethodField()

    class Meta:
        model = Scan
        fields = [
            *SLOW_FIELDS,
            *("id", "name", "modality", "view", "timepoint", "height", "width", "bands", "wavelengths_nm"),
            *("units", "observations", "checks", "notes", "overlay", "preview", "download", "created_at"),
        ]

    def get_url(self, scan: Scan) -> str:
        return self.link("scan", self.context["view"].dataset_name, scan.pk)

    @extend_schema_field(ObservationSerializer(many=True))
    def get_observations(self, scan: Scan) -> Any:
        fruit = scan.fruit if hasattr(scan, "fruit") else _in_order(scan.observations.current())
        return ObservationSerializer(fruit, many=True, context=self.context).data

    def get_overlay(self, scan: Scan) -> str | None:
        return f"{self.get_url(scan)}overlay/" if scan.overlay_id else None

    def get_preview(self, scan: Scan) -> str | None:
        return f"{self.get_url(scan)}preview/" if scan.preview_id else None

    def get_download(self, scan: Scan) -> str:
        return f"{self.get_url(scan)}download/"


def _in_order(fruit: QuerySet[Observation]) -> QuerySet[Observation]:
    return listed(fruit).order_by("position")


class ScanFilter(filters.FilterSet):
    sample = filters.CharFilter(method="_showing")
    status = filters.ChoiceFilter("job__status", choices=Status.choices)
    failed_checks = filters.BooleanFilter(method="_with_failed_checks")

    class Meta:
        model = Scan
        fields = ["name", "view", "timepoint", "modality"]

    def _showing(self, rows: QuerySet[Scan], name: str, code: str) -> QuerySet[Scan]:
        return rows.filter(pk__in=Observation.objects.current().filter(sample__code=code).values("scan"))

    def _with_failed_checks(self, rows: QuerySet[Scan], name: str, wanted: bool) -> QuerySet[Scan]:
        return rows.exclude(checks=[]) if wanted else rows.filter(checks=[])


_SLOW = {200: ScanSerializer, 202: ScanSerializer}


class Scans(ExportingView):
    serializer_class = ScanSerializer
    queryset = Scan.objects.none()
    filterset_class = ScanFilter

    @extend_schema(responses=ScanSerializer(many=True), parameters=[FORMAT])
    def get(self, request: Request, name: str) -> HttpResponseBase:
        if self.export_format:
            sheet = scans_sheet(self.filter_queryset(self.dataset().scans.all()))
            return export(f"{name}-scans", self.export_format, *sheet)
        fruit = Prefetch("observations", _in_order(Observation.objects.current()), to_attr="fruit")
        rows = self.dataset().scans.select_related("job", "calibration")
        return self.answer_page(rows.prefetch_related(fruit, "calibration__band_set"))

    @extend_schema(request=NewScan, responses={201: ScanSerializer, **_SLOW})
    def post(self, request: Request, name: str) -> Response:
        """One capture. The same pixels again give the same scan, with 200."""
        dataset, given = self.dataset(Role.EDITOR), self.parsed(NewScan)
        sent, naming = sent_in(given, self.user), naming_in(given)
        scan, is_new = scans.add_scan(
            dataset=dataset,
            sent=sent,
            naming=naming,
            folder_attribute=given["folder_attribute"],
            user=self.user,
        )
        return self.answer_slow(scan, 201 if is_new else 200)


class _OneScan(ApiView):
    serializer_class = ScanSerializer

    def scan(self, role: Role = Role.VIEWER) -> Scan:
        if "name" in self.kwargs:
            return one_of(self.dataset(role).scans.all(), self.kwargs["pk"])
        scan = row_for(self.user, Scan.objects.all(), self.kwargs["pk"])
        require(self.user, scan.dataset, role)
        self.kwargs["name"] = scan.dataset.name
        return scan


class OneScan(_OneScan):
    def get(self, request: Request, **address: object) -> Response:
        return self.answer(self.scan())

    @extend_schema(request=ScanChange, responses=_SLOW)
    def patch(self, request: Request, **address: object) -> Response:
        """Attaches references, or corrects the codes, modality, view, timepoint or attributes."""
        scan, given = self.scan(Role.EDITOR), self.parsed(ScanChange)
        sent, naming = sent_in(given, self.user), naming_in(given)
        cleared = [place for place in PLACES if place in request.data and not given[place]]
        scans.change_scan(scan=scan, sent=sent, naming=naming, cleared=cleared, user=self.user)
        return self.answer_slow(scan, 200)

    def delete(self, request: Request, **address: object) -> Response:
        """Moves it to the bin. Models that were made from it do not change."""
        delete_scan(scan=self.scan(Role.EDITOR), user=self.user)
        return Response(status=204)


class Segment(_OneScan):
    @extend_schema(request=None, responses=_SLOW)
    def post(self, request: Request, **address: object) -> Response:
        """Reads the scan again with the dataset's present settings. Names follow their fruit."""
        return self.answer_slow(scans.segment_again(scan=self.scan(Role.EDITOR), user=self.user), 200)


class Draw(_OneScan):
    @extend_schema(request=Outline, responses=_SLOW)
    def post(self, request: Request, **address: object) -> Response:
        """Adds a fruit that was missed, or redraws one."""
        scan, given = self.scan(Role.EDITOR), self.parsed(Outline)
        replaces = one_of(scan.observations.current(), given["replaces"]) if "replaces" in given else None
        scans.draw_fruit(scan=scan, polygon=given["polygon"], replaces=replaces, user=self.user)
        return self.answer_slow(scan, 200)


class Picture(_OneScan):
    file_name = "overlay.png"

    @extend_schema(responses={(200, "image/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, **address: object) -> HttpResponseBase:
        scan = self.scan()
        sha256 = scan.overlay_id if self.file_name == Picture.file_name else scan.preview_id
        if sha256 is None:
            raise NotFound(f"{scan.name} has not been read yet, so it has no picture.")
        return file_response(store.path_of(sha256), self.file_name)


class Download(_OneScan):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, **address: object) -> HttpResponseBase:
        """The files as they were uploaded, with the references."""
        scan = self.scan()
        return zip_response(files_for_download(scan.files), f"{scan.stem}.zip")
