"""Samples against views and modalities."""

from typing import Any, cast

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.api.base import ApiView
from inspection.api.fields import Input
from inspection.services.view_grid import ViewGrid


class ViewGridQuery(Input):
    incomplete = serializers.BooleanField(default=False, help_text="Only samples that lack a view.")
    search = serializers.CharField(default="", allow_blank=True, help_text="Part of a sample's code.")
    page = serializers.CharField(required=False)
    page_size = serializers.CharField(required=False)


class GridColumn(serializers.Serializer[Any]):
    modality = serializers.CharField()
    view = serializers.CharField(allow_blank=True)


class GridCell(serializers.Serializer[Any]):
    modality = serializers.CharField(source="column.modality")
    view = serializers.CharField(source="column.view", allow_blank=True)
    scans = serializers.SerializerMethodField(help_text="Their ids. Empty where the view is missing.")

    def get_scans(self, cell: Any) -> list[int]:
        return [one.scan_id for one in cell.observations]


class GridRow(serializers.Serializer[Any]):
    timepoint = serializers.CharField(allow_blank=True)
    views = GridCell(many=True, source="cells")
    missing = GridColumn(many=True)


class GridSample(serializers.Serializer[Any]):
    sample = serializers.CharField()
    timepoints = GridRow(many=True)


class Views(ApiView):
    serializer_class = GridSample

    @extend_schema(responses=GridSample(many=True), parameters=[ViewGridQuery])
    def get(self, request: Request, name: str) -> Response:
        """Each sample's scans by timepoint, modality and view, with those that others have and it lacks."""
        grid, query = ViewGrid(self.dataset()), ViewGridQuery(data=request.GET.dict())
        query.is_valid(raise_exception=True)
        found = grid.samples(
            incomplete=query.validated_data["incomplete"], search=query.validated_data["search"]
        )
        rows = grid.rows_of(self.paginate_queryset(cast(Any, found)) or [])
        listed = [{"sample": sample.code, "timepoints": own} for sample, own in rows]
        return self.get_paginated_response(GridSample(listed, many=True).data)
