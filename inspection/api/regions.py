"""Regions: pixels of a scan marked with a class."""

from collections.abc import Mapping
from typing import Any

from django.db.models import BigIntegerField
from django.http import HttpResponse
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from datasets.problems import InputError
from inspection.access import one_of
from inspection.api.base import ApiView
from inspection.api.fields import CheckSerializer, Input, Output
from inspection.api.observations import BoxSerializer
from inspection.api.region_fields import NewRegions, RegionFiles, meaning_in
from inspection.models import Region, RegionEdit, Role, Scan
from inspection.services import region_uploads, regions
from inspection.services.region_export import region_png


class RegionSerializer(Output):
    url = serializers.SerializerMethodField()
    attribute = serializers.CharField(source="attribute.name")
    box = BoxSerializer()
    mask = serializers.SerializerMethodField(help_text="A PNG the size of the box, white on the region.")
    created_by = serializers.CharField(source="created_by.username")

    class Meta:
        model = Region
        fields = [
            *("url", "id", "scan", "attribute", "value", "box", "pixels", "mask", "file_name", "retired"),
            *("created_by", "created_at"),
        ]

    def get_url(self, region: Region) -> str:
        return self.link("region", self.context["view"].dataset_name, region.scan_id, region.pk)

    def get_mask(self, region: Region) -> str:
        return f"{self.get_url(region)}mask/"


class EditSerializer(serializers.Serializer[Any]):
    edit = serializers.IntegerField(help_text="The id of this change, for an undo.")
    regions = RegionSerializer(many=True, help_text="All that the scan now has.")
    notes = serializers.ListField(child=serializers.CharField())


class OutcomeSerializer(serializers.Serializer[Any]):
    file = serializers.CharField(source="file_name")
    scan = serializers.IntegerField(source="scan.pk", allow_null=True)
    notes = serializers.ListField(child=serializers.CharField())
    error = CheckSerializer(allow_null=True)


class OutcomesSerializer(serializers.Serializer[Any]):
    results = OutcomeSerializer(many=True)


class RegionFilter(filters.FilterSet):
    attribute = filters.CharFilter("attribute__name", "iexact")
    value = filters.CharFilter(lookup_expr="iexact")
    scan = filters.NumberFilter("scan", min_value=0, max_value=BigIntegerField.MAX_BIGINT)


class _OfScan(ApiView):
    serializer_class = RegionSerializer

    def scan(self, role: Role = Role.VIEWER) -> Scan:
        return one_of(self.dataset(role).scans.all(), self.kwargs["pk"])

    def region(self, role: Role = Role.VIEWER) -> Region:
        return one_of(self.scan(role).regions.all(), self.kwargs["region"])


class ScanRegions(_OfScan):
    queryset = Region.objects.none()
    filterset_class = RegionFilter

    @extend_schema(responses=RegionSerializer(many=True))
    def get(self, request: Request, name: str, pk: int) -> Response:
        return self.answer_page(self.scan().regions.listed())

    @extend_schema(request=NewRegions, responses={201: EditSerializer})
    def post(self, request: Request, name: str, pk: int) -> Response:
        """A mask or ENVI region export, or polygons. They cover what the attribute had in their place."""
        scan, given = self.scan(Role.EDITOR), self.parsed(NewRegions)
        edit, notes = self._add(scan, given)
        answer = {"edit": edit.pk, "regions": scan.regions.listed(), "notes": notes}
        return Response(EditSerializer(answer, context=self.get_serializer_context()).data, status=201)

    def _add(self, scan: Scan, given: Mapping[str, Any]) -> tuple[RegionEdit, list[str]]:
        files, shapes, meaning = [*given["file"], *given["uploads"]], given["polygons"], meaning_in(given)
        if bool(files) == bool(shapes):
            raise InputError("no_file", "Send either a mask or ENVI region export as `file`, or `polygons`.")
        if files:
            return region_uploads.add_file(scan=scan, files=files, meaning=meaning, user=self.user)
        return region_uploads.add_shapes(scan=scan, shapes=shapes, meaning=meaning, user=self.user), []

    def delete(self, request: Request, name: str, pk: int) -> Response:
        """Retires all of the scan's regions, or those of `?attribute=` and `?value=`."""
        scan = self.scan(Role.EDITOR)
        chosen = self.filter_queryset(scan.regions.current()).values_list("pk", flat=True)
        regions.retire(scan=scan, regions=list(chosen), user=self.user)
        return Response(status=204)


class OneRegion(_OfScan):
    def get(self, request: Request, **address: object) -> Response:
        return self.answer(self.region())

    @extend_schema(operation_id="datasets_scans_region_destroy")
    def delete(self, request: Request, **address: object) -> Response:
        """Retires it. Models keep what they were trained on."""
        region = self.region(Role.EDITOR)
        regions.retire(scan=region.scan, regions=[region.pk], user=self.user)
        return Response(status=204)


class RegionMask(_OfScan):
    @extend_schema(responses={(200, "image/png"): OpenApiTypes.BINARY})
    def get(self, request: Request, **address: object) -> HttpResponse:
        headers = {"Cache-Control": "private, max-age=86400"}  # a region's pixels never change
        return HttpResponse(region_png(self.region()), "image/png", headers=headers)


class UndoRequest(Input):
    edit = serializers.IntegerField(required=False, help_text="Refuse unless this is the last change.")


class Undo(_OfScan):
    @extend_schema(request=UndoRequest, responses={204: None})
    def post(self, request: Request, name: str, pk: int) -> Response:
        """Takes back the last change to the scan's regions."""
        scan = self.scan(Role.EDITOR)
        regions.undo(scan=scan, expected=self.parsed(UndoRequest).get("edit"))
        return Response(status=204)


class DatasetRegions(ApiView):
    serializer_class = RegionSerializer
    queryset = Region.objects.none()
    filterset_class = RegionFilter

    @extend_schema(responses=RegionSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        return self.answer_page(Region.objects.filter(scan__in=self.dataset().scans.all()).listed())

    @extend_schema(request=RegionFiles, responses=OutcomesSerializer)
    def post(self, request: Request, name: str) -> Response:
        """Many masks, or a zip of them. Each goes to the scan that it is named after."""
        dataset, given = self.dataset(Role.EDITOR), self.parsed(RegionFiles)
        if not (files := [*given["file"], *given["uploads"]]):
            raise InputError("no_file", "No file came. Send each mask as `file`, or one zip.")
        outcomes = region_uploads.add_files(
            dataset=dataset, files=files, meaning=meaning_in(given), user=self.user
        )
        if all(outcome.error for outcome in outcomes) and outcomes[0].error:
            raise outcomes[0].error
        return Response(OutcomesSerializer({"results": outcomes}).data)
