"""Scoring a model on other labelled fruit, and correcting it by some of them."""

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.access import dataset_for, model_for, one_of
from inspection.api.base import ApiView
from inspection.api.fields import SLOW_FIELDS, CheckSerializer, Input, SlowOutput
from inspection.api.models import WholeModelSerializer
from inspection.api.reports import MetricsField
from inspection.models import Evaluation, Role
from inspection.services.evaluations import MOST_LISTED, correct_model, evaluate_model, visible_evaluations


class NewEvaluation(Input):
    dataset = serializers.CharField()
    target = serializers.CharField(default=None, allow_null=True, help_text="If it has another name there.")


class NewCorrection(NewEvaluation):
    samples = serializers.ListField(
        child=serializers.CharField(),
        default=list,
        max_length=MOST_LISTED,
        help_text="The codes of the fruit that give the line; the others test it. "
        "By default all give it, and each is tested on a line fitted without it.",
    )


class EvaluationSerializer(SlowOutput):
    model = serializers.CharField(source="model.ref")
    dataset = serializers.CharField(source="training_set.dataset.name")
    metrics = MetricsField(allow_null=True)
    left_out = CheckSerializer(many=True, source="training_set.left_out")
    report = serializers.SerializerMethodField()

    class Meta:
        model = Evaluation
        fields = [*SLOW_FIELDS, "id", "model", "dataset", "metrics", "left_out", "report", "created_at"]

    def get_url(self, evaluation: Evaluation) -> str:
        return self.link("evaluation", evaluation.pk)

    def get_report(self, evaluation: Evaluation) -> str | None:
        return self.link("evaluation-report", evaluation.pk) if evaluation.report_id else None


class Evaluations(ApiView):
    serializer_class = EvaluationSerializer

    @extend_schema(responses=EvaluationSerializer(many=True))
    def get(self, request: Request, ref: str) -> HttpResponseBase:
        return self.answer_page(visible_evaluations(self.user).filter(model=model_for(self.user, ref)))

    @extend_schema(request=NewEvaluation, responses={201: EvaluationSerializer, 202: EvaluationSerializer})
    def post(self, request: Request, ref: str) -> Response:
        """The figures are `metrics.test`. Fruit that the model learned from are left out."""
        model, given = model_for(self.user, ref), self.parsed(NewEvaluation)
        given["dataset"] = dataset_for(self.user, given["dataset"], Role.EDITOR)
        return self.answer_slow(evaluate_model(model=model, user=self.user, **given))


class OneEvaluation(ApiView):
    serializer_class = EvaluationSerializer

    def get(self, request: Request, pk: int) -> Response:
        return self.answer(one_of(visible_evaluations(self.user), pk))


class Corrections(ApiView):
    serializer_class = WholeModelSerializer

    @extend_schema(request=NewCorrection, responses={201: WholeModelSerializer, 202: WholeModelSerializer})
    def post(self, request: Request, ref: str) -> Response:
        """Makes the name's next version by slope and bias correction. It is not live until promoted."""
        model, given = model_for(self.user, ref, Role.EDITOR), self.parsed(NewCorrection)
        given["dataset"] = dataset_for(self.user, given["dataset"], Role.EDITOR)
        return self.answer_slow(correct_model(model=model, user=self.user, **given))
