"""Samples with their labels, their history, exclusions, and the dataset's archive."""

from typing import Any

from django.db import transaction
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from datasets.tables.options import NAME_LENGTH, NARROWING_LENGTH
from inspection.access import one_of
from inspection.api.base import ApiView
from inspection.api.exporting import SAMPLE_FILTERS, ExportingView
from inspection.api.fields import Input, Output
from inspection.models import Observation, Role, Sample
from inspection.services import exports
from inspection.services.bin.deleting import delete_sample
from inspection.services.labels import exclude, history_of
from inspection.services.remembered import Listing
from inspection.services.sample_search import find_samples, summarise
from inspection.services.samples import merge_into, rename_sample
from inspection.services.visibility import samples_of
from inspection.web.spreadsheets import archive_response, export


def _reason(**options: Any) -> serializers.CharField:
    help_text = "Why it is kept out of training. Blank lets it back in."
    return serializers.CharField(max_length=500, allow_blank=True, help_text=help_text, **options)


class SampleChange(Input):
    code = serializers.CharField(max_length=NAME_LENGTH, required=False)
    excluded = _reason(required=False)


class MergeInto(Input):
    into = serializers.CharField(max_length=NAME_LENGTH, help_text="The other sample's code.")
    view = serializers.CharField(max_length=NARROWING_LENGTH, default="", allow_blank=True)
    timepoint = serializers.CharField(max_length=NARROWING_LENGTH, default="", allow_blank=True)


class Exclusion(Input):
    excluded = _reason()


class VerdictSerializer(serializers.Serializer[Any]):
    attribute = serializers.CharField(source="attribute.name")
    view = serializers.CharField()
    timepoint = serializers.CharField()
    value = serializers.JSONField(allow_null=True, help_text="Null for a tie.")
    readings = serializers.ListField()
    agreement = serializers.FloatField(allow_null=True)
    flags = serializers.ListField(child=serializers.CharField())


class SampleSerializer(Output):
    url = serializers.SerializerMethodField()
    observations = serializers.IntegerField(source="summary.observations")
    attributes = serializers.SerializerMethodField(help_text="The values that hold for the whole sample.")
    labels = VerdictSerializer(source="summary.verdicts", many=True)

    class Meta:
        model = Sample
        fields = ["url", "id", "code", "excluded", "observations", "attributes", "labels"]

    def get_url(self, sample: Sample) -> str:
        return self.link("sample", self.context["view"].kwargs["name"], sample.pk)

    @extend_schema_field(OpenApiTypes.OBJECT)
    def get_attributes(self, sample: Any) -> dict[str, Any]:
        whole = (verdict for verdict in sample.summary.verdicts if not verdict.view and not verdict.timepoint)
        return {verdict.attribute.name: verdict.value for verdict in whole}


class SampleView(ExportingView):
    serializer_class = SampleSerializer

    def get_serializer(self, *args: Any, **kwargs: Any) -> Any:
        if args:
            summarise(args[0] if kwargs.get("many") else [args[0]])
        return super().get_serializer(*args, **kwargs)

    def sample(self, role: Role = Role.VIEWER) -> Sample:
        return one_of(samples_of(self.dataset(role)), self.kwargs["pk"])


class Samples(SampleView):
    @extend_schema(responses=SampleSerializer(many=True), parameters=SAMPLE_FILTERS)
    def get(self, request: Request, name: str) -> HttpResponseBase:
        """Any attribute filters: `variety=Gala`, `brix__gte=12` (or gt, lte, lt), `brix__missing=true`."""
        dataset = self.dataset()
        samples = find_samples(dataset, self.sample_filters())
        if self.export_format:
            return export(f"{dataset}-samples", self.export_format, *exports.samples_sheet(dataset, samples))
        return self.answer_listing(Listing(dataset, samples, indexed=not self.sample_filters()))


class OneSample(SampleView):
    def get(self, request: Request, name: str, pk: int) -> Response:
        return self.answer(self.sample())

    @extend_schema(request=SampleChange)
    def patch(self, request: Request, name: str, pk: int) -> Response:
        sample, given = self.sample(Role.EDITOR), self.parsed(SampleChange)
        with transaction.atomic():
            if "code" in given:
                rename_sample(sample=sample, code=given["code"], user=self.user)
            if "excluded" in given:
                exclude(row=sample, reason=given["excluded"], user=self.user)
        return self.answer(sample)

    def delete(self, request: Request, name: str, pk: int) -> Response:
        """Moves it to the bin, with its labels, its spectra and the scans that show nothing else."""
        delete_sample(sample=self.sample(Role.EDITOR), user=self.user)
        return Response(status=204)


class Merge(SampleView):
    @extend_schema(request=MergeInto)
    def post(self, request: Request, name: str, pk: int) -> Response:
        """Says that this sample is another one, which takes over its scans, spectra, labels and history."""
        sample, given = self.sample(Role.EDITOR), self.parsed(MergeInto)
        return self.answer(merge_into(source=sample, user=self.user, **given))


class ChangeSerializer(serializers.Serializer[Any]):
    what = serializers.CharField(help_text="An attribute's name, or what else was changed.")
    view = serializers.CharField()
    timepoint = serializers.CharField()
    judge = serializers.CharField()
    old = serializers.ListField()
    new = serializers.ListField()
    by = serializers.CharField()
    at = serializers.DateTimeField()
    table_import = serializers.IntegerField(allow_null=True)
    undone = serializers.BooleanField()


class History(ApiView):
    serializer_class = ChangeSerializer

    @extend_schema(responses=ChangeSerializer(many=True))
    def get(self, request: Request, name: str, pk: int) -> Response:
        """Every change to the sample's labels and exclusions, newest first."""
        page = self.paginate_queryset(history_of(one_of(samples_of(self.dataset()), pk)))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class ObservationExclusion(ApiView):
    serializer_class = Exclusion

    def put(self, request: Request, name: str, pk: int) -> Response:
        observation = one_of(Observation.objects.current().filter(dataset=self.dataset(Role.EDITOR)), pk)
        exclude(row=observation, reason=self.parsed(Exclusion)["excluded"], user=self.user)
        return self.answer(observation)


class Archive(ApiView):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, name: str) -> HttpResponseBase:
        """The whole dataset: original files, masks, and tables of samples, labels, spectra and history."""
        return archive_response(self.dataset())
