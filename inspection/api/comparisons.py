"""Comparing methods on the same fruit and folds."""

from typing import Any

from django.http import HttpResponseBase
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.access import dataset_for, one_of
from inspection.api.base import ApiView
from inspection.api.fields import SLOW_FIELDS, CheckSerializer, Input, JsonObject, SlowOutput
from inspection.api.models import ModelSerializer, TrainingFields
from inspection.api.reports import FILE, PlotSerializer, file_of
from inspection.models import Comparison, Role, Status
from inspection.models.dataset import validate_url_name
from inspection.services.comparisons import (
    Candidate,
    candidates_of,
    compare_methods,
    ranking_table,
    visible_comparisons,
)
from inspection.services.reports import StoredPlots
from inspection.services.study import Study


class NewCandidate(Input):
    method = serializers.CharField()
    options = JsonObject(default=dict)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value({"method": data} if isinstance(data, str) else data)


class NewComparison(TrainingFields):
    candidates = NewCandidate(many=True)
    name = serializers.CharField(
        max_length=64,
        validators=[validate_url_name],
        default=None,
        allow_null=True,
        help_text="The candidates become versions of this model. By default, of a new one.",
    )


class CandidateSerializer(serializers.Serializer[Candidate]):
    rank = serializers.IntegerField(allow_null=True)
    label = serializers.CharField()  # type: ignore[assignment]
    method = serializers.CharField(source="model.method")
    status = serializers.ChoiceField(Status.choices, source="model.job.status")
    score = serializers.FloatField(source="standing.score", allow_null=True, help_text="On validation.")
    behind = serializers.FloatField(
        source="standing.behind",
        allow_null=True,
        help_text="How much worse than the best, on the same fruit.",
    )
    behind_interval = serializers.ListField(
        child=serializers.FloatField(), source="standing.behind_interval", allow_null=True, help_text="95%."
    )
    clearly_behind = serializers.BooleanField(source="standing.clearly_behind", allow_null=True)
    fit_seconds = serializers.FloatField(source="standing.fit_seconds", allow_null=True)
    predict_seconds = serializers.FloatField(source="standing.predict_seconds", allow_null=True)
    size_bytes = serializers.IntegerField(source="standing.size_bytes", allow_null=True)
    backbone = serializers.CharField(source="standing.backbone", allow_null=True, help_text="For cnn_lstm.")
    fusion = serializers.CharField(source="standing.fusion", allow_null=True)
    parameters = serializers.IntegerField(source="standing.parameters", allow_null=True)
    flops = serializers.IntegerField(source="standing.flops", allow_null=True, help_text="For one fruit.")
    model = ModelSerializer()


class ComparisonSerializer(SlowOutput):
    status = serializers.ChoiceField(Status.choices)
    dataset = serializers.CharField(source="training_set.dataset.name")
    target = serializers.CharField(source="training_set.target.name")
    split = serializers.CharField(source="training_set.split.name")
    figure = serializers.CharField(source="ranking.figure", allow_null=True, help_text="accuracy or rmse.")
    samples = serializers.IntegerField(
        source="ranking.samples", allow_null=True, help_text="Validation fruit."
    )
    clear_winner = serializers.BooleanField(source="ranking.clear_winner", allow_null=True)
    verdict = serializers.CharField(source="ranking.verdict", allow_null=True)

    class Meta:
        model = Comparison
        fields = [
            *SLOW_FIELDS,
            *(
                "id",
                "dataset",
                "target",
                "split",
                "figure",
                "samples",
                "clear_winner",
                "verdict",
                "created_at",
            ),
        ]

    def get_url(self, comparison: Comparison) -> str:
        return self.link("comparison", comparison.pk)


class WholeComparisonSerializer(ComparisonSerializer):
    candidates = serializers.SerializerMethodField(help_text="Best first, once they are ranked.")
    left_out = CheckSerializer(many=True, source="training_set.left_out")
    plots = serializers.SerializerMethodField()
    tables = serializers.SerializerMethodField(help_text="XLSX. Change the ending for CSV.")

    class Meta(ComparisonSerializer.Meta):
        fields = [*ComparisonSerializer.Meta.fields, "candidates", "left_out", "plots", "tables"]

    @extend_schema_field(CandidateSerializer(many=True))
    def get_candidates(self, comparison: Comparison) -> object:
        return CandidateSerializer(candidates_of(comparison), many=True, context=self.context).data  # type: ignore[arg-type]

    @extend_schema_field(PlotSerializer(many=True))
    def get_plots(self, comparison: Comparison) -> object:
        plots = StoredPlots(comparison).plots if comparison.report_id else []
        return PlotSerializer(plots, many=True, context={"files": f"{self.get_url(comparison)}report/"}).data

    def get_tables(self, comparison: Comparison) -> dict[str, str]:
        names = ("ranking", "figures") if comparison.report_id else ()
        return {name: f"{self.get_url(comparison)}report/{name}.xlsx" for name in names}


class ComparisonFilter(filters.FilterSet):
    dataset = filters.CharFilter("training_set__dataset__name")


class Comparisons(ApiView):
    queryset = Comparison.objects.none()
    filterset_class = ComparisonFilter

    def get_serializer_class(self) -> type[ComparisonSerializer]:
        return WholeComparisonSerializer if self.request.method == "POST" else ComparisonSerializer

    @extend_schema(responses=ComparisonSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        return self.answer_page(visible_comparisons(self.user))

    @extend_schema(
        request=NewComparison, responses={201: WholeComparisonSerializer, 202: WholeComparisonSerializer}
    )
    def post(self, request: Request) -> Response:
        """Trains every candidate on the same fruit and folds, and ranks them on validation."""
        given = self.parsed(NewComparison)
        given["dataset"] = dataset_for(self.user, given["dataset"], Role.EDITOR)
        return self.answer_slow(compare_methods(user=self.user, **given))


class OneComparison(ApiView):
    serializer_class = WholeComparisonSerializer

    def get(self, request: Request, pk: int) -> Response:
        return self.answer(one_of(visible_comparisons(self.user), pk))


class ComparisonFile(ApiView):
    @extend_schema(responses=FILE)
    def get(self, request: Request, pk: int, file_name: str) -> HttpResponseBase:
        """A plot as SVG, or a table as XLSX or CSV."""
        comparison = one_of(visible_comparisons(self.user), pk)
        stored = StoredPlots(comparison)
        tables = {"ranking": ranking_table(comparison), "figures": Study.of(comparison).table()}
        return file_of(stored, tables, f"comparison-{pk}", file_name)
