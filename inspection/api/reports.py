"""The report of a model or an evaluation, with its plots as SVG and its tables as XLSX or CSV."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.access import model_for, one_of, require
from inspection.api.base import ApiView
from inspection.api.fields import CheckSerializer, JsonObject
from inspection.errors import NotFound
from inspection.models import Evaluation, Model, Role
from inspection.services.evaluations import visible_evaluations
from inspection.services.reports import Miss, StoredPlot, StoredPlots, StoredReport
from inspection.web.spreadsheets import FORMATS, export
from mlmodels.map_report import MapReport
from mlmodels.metrics import Metrics
from mlmodels.report_tables import Table

FILE = {(200, "*/*"): OpenApiTypes.BINARY}


class PlotSerializer(serializers.Serializer[Any]):
    """The context's `files` is the address that the files lie under."""

    name = serializers.CharField()
    title = serializers.CharField()
    caption = serializers.CharField()
    url = serializers.SerializerMethodField(help_text="An SVG.")

    def get_url(self, plot: StoredPlot) -> str:
        return f"{self.context['files']}{plot.name}.svg"


class MissSerializer(serializers.Serializer[Miss]):
    sample = serializers.CharField(source="case.sample")
    url = serializers.SerializerMethodField(help_text="The sample.")
    view = serializers.CharField(source="observation.view")
    timepoint = serializers.CharField(source="observation.timepoint")
    side = serializers.CharField(source="case.side")
    label = serializers.JSONField(source="case.label")  # type: ignore[assignment]
    value = serializers.JSONField(source="case.value")
    error = serializers.FloatField(
        source="case.error", help_text="Absolute, or the other classes' probability."
    )
    in_domain = serializers.BooleanField(source="case.in_domain")

    def get_url(self, miss: Miss) -> str | None:
        if miss.sample is None:
            return None
        path = reverse("api:sample", args=[miss.sample.dataset.name, miss.sample.pk])
        return str(self.context["request"].build_absolute_uri(path))


@extend_schema_field(Metrics)  # type: ignore[arg-type]
class MetricsField(JsonObject):
    pass


@extend_schema_field(MapReport)  # type: ignore[arg-type]
class MapsField(JsonObject):
    def to_representation(self, value: Any) -> Any:
        files = self.context["files"]
        return value | {"gallery": [fruit | {"image": files + fruit["image"]} for fruit in value["gallery"]]}


class ReportSerializer(serializers.Serializer[Any]):
    metrics = MetricsField()
    by_attribute = JsonObject(help_text="Figures by `validation` or `test`, then attribute, then group.")
    warnings = CheckSerializer(many=True)
    worst = MissSerializer(many=True)
    wavelengths_nm = serializers.ListField(child=serializers.FloatField(), allow_null=True)
    importance = serializers.ListField(child=serializers.FloatField(), help_text="By band; the largest is 1.")
    findings = JsonObject(
        help_text="What fitting chose, such as `selected_nm`, `cars`, `spa` and `settings`."
    )
    curves = JsonObject(help_text="A network's loss and accuracy for each of `epochs`.")
    maps = MapsField(allow_null=True, help_text="The heat maps, measured on held-out fruit, and a gallery.")
    fit_seconds = serializers.FloatField(allow_null=True, help_text="Validation included.")
    predict_seconds = serializers.FloatField(allow_null=True, help_text="For one case.")
    size_bytes = serializers.IntegerField(allow_null=True)
    plots = PlotSerializer(many=True)
    tables = serializers.DictField(child=serializers.URLField(), help_text="XLSX. Change the ending for CSV.")


def file_of(
    stored: StoredPlots, tables: Mapping[str, Table], prefix: str, file_name: str
) -> HttpResponseBase:
    name, _, ending = file_name.rpartition(".")
    if name in tables and ending in FORMATS:
        return export(f"{prefix}-{name}", ending, *tables[name])
    if picture := stored.picture(file_name):
        return HttpResponse(picture, content_type="image/png")
    plots = {f"{plot.name}.svg": plot.svg for plot in stored.plots}
    if file_name not in plots:
        known = ", ".join([*plots, *(f"{name}.xlsx" for name in tables)])
        raise NotFound(f"This report has no file {file_name!r}. It has {known}.")
    headers = {"Content-Disposition": content_disposition_header(True, f"{prefix}-{file_name}")}
    return HttpResponse(plots[file_name], content_type="image/svg+xml; charset=utf-8", headers=headers)


class _OfRow(ApiView):
    serializer_class = ReportSerializer

    def row(self) -> Model | Evaluation:
        if "pk" in self.kwargs:
            return one_of(visible_evaluations(self.user), self.kwargs["pk"])
        model = model_for(self.user, self.kwargs["ref"])
        require(self.user, model.training_set.dataset, Role.VIEWER)  # a correction shows another's fruit
        return model


class Report(_OfRow):
    def get(self, request: Request, **address: object) -> Response:
        """Every figure, the worst-predicted samples, and the addresses of the plots and tables."""
        stored, files = StoredReport(self.row()), request.build_absolute_uri(request.path)
        whole = stored.summary.model_dump(mode="json") | {
            "worst": stored.worst(),
            "plots": stored.plots,
            "tables": {name: f"{files}{name}.xlsx" for name in stored.tables()},
        }
        return Response(ReportSerializer(whole, context={"request": request, "files": files}).data)


@extend_schema_view(get=extend_schema(operation_id="models_report_file", responses=FILE))
class ReportFile(_OfRow):
    def get(self, request: Request, file_name: str, **address: object) -> HttpResponseBase:
        """A plot as SVG, a picture as PNG, or a table as XLSX or CSV."""
        stored = StoredReport(row := self.row())
        return file_of(stored, stored.tables(), str(row).replace("@", "-").replace(" ", "-"), file_name)


@extend_schema_view(get=extend_schema(operation_id="evaluations_report_file"))
class EvaluationReportFile(ReportFile):
    pass
