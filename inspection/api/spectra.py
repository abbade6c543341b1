"""Mean spectra, of scanned fruit and table rows alike."""

import math

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from datasets.problems import InputError
from inspection.api.exporting import SAMPLE_FILTERS
from inspection.api.fields import Output
from inspection.api.imports import ImportingView, ImportSerializer, NewImport
from inspection.models import Observation, Role
from inspection.services import exports
from inspection.services.remembered import Listing
from inspection.web.spreadsheets import export

_IDS = ("band_set", "scan", "source")
_OWN = ("view", "timepoint", *_IDS)


class SpectrumSerializer(Output):
    sample = serializers.CharField(source="sample.code")
    wavelengths_nm = serializers.ListField(source="band_set.wavelengths_nm", allow_null=True)
    values = serializers.SerializerMethodField()

    class Meta:
        model = Observation
        fields = ["id", "sample", *_OWN, "position", "excluded", "wavelengths_nm", "values"]

    def get_values(self, observation: Observation) -> list[float | None]:
        return [
            value if math.isfinite(value) else None for value in exports.shortest(bytes(observation.spectrum))
        ]


class Spectra(ImportingView):
    serializer_class = SpectrumSerializer

    @extend_schema(
        responses=SpectrumSerializer(many=True), parameters=[*SAMPLE_FILTERS, *map(OpenApiParameter, _OWN)]
    )
    def get(self, request: Request, name: str) -> HttpResponseBase:
        """The mean spectrum of each named observation. Any attribute filters them, as for `samples/`."""
        dataset = self.dataset()
        for field in _IDS:
            if not (text := request.GET.get(field, "1")).isdecimal() or len(text) > 15:
                raise InputError("invalid_filter", f"{field} is an id, such as 3.")
        named = Observation.objects.spectra_of(dataset).order_by("pk")
        found = self.of_found_samples(self.narrowed(named, *_OWN), dataset, *_OWN)
        if self.export_format:
            return export(f"{dataset}-spectra", self.export_format, *exports.spectra_sheet(found))
        loaded = Observation.objects.defer("mask").prefetch_related("sample", "band_set")
        return self.answer_listing(Listing(dataset, found, loaded, indexed=not self.sample_filters(*_OWN)))

    @extend_schema(request=NewImport, responses={201: ImportSerializer, 202: ImportSerializer})
    def post(self, request: Request, name: str) -> Response:
        """Imports a table with a column for each wavelength. Its other columns become labels."""
        return self.import_table(self.dataset(Role.EDITOR), "spectra")
