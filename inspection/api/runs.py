"""A model over a whole dataset, and correcting one of a prediction's answers."""

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.access import dataset_for, model_for, one_of, visible_datasets, visible_predictions
from inspection.api.base import ApiView
from inspection.api.exporting import FORMAT, ExportingView
from inspection.api.fields import SLOW_FIELDS, CheckSerializer, Input, Output, SlowOutput
from inspection.models import Amendment, Role, Run, RunAnswer
from inspection.services.amendments import amend, usual_dataset
from inspection.services.runs import answers_of, answers_sheet, run_model, visible_runs
from inspection.web.spreadsheets import export


class NewRun(Input):
    dataset = serializers.CharField(required=False, help_text="By default, the model's own.")


class RunSerializer(SlowOutput):
    model = serializers.CharField(source="model.ref")
    dataset = serializers.CharField(source="dataset.name")
    warnings = CheckSerializer(many=True)
    results = serializers.SerializerMethodField(help_text="The table, once the run is done.")

    class Meta:
        model = Run
        fields = [*SLOW_FIELDS, "id", "model", "dataset", "warnings", "results", "created_at"]

    def get_url(self, run: Run) -> str:
        return self.link("run", run.pk)

    def get_results(self, run: Run) -> str:
        return self.link("run-results", run.pk)


class Runs(ApiView):
    serializer_class = RunSerializer

    @extend_schema(responses=RunSerializer(many=True))
    def get(self, request: Request, ref: str) -> Response:
        return self.answer_page(visible_runs(self.user).filter(model=model_for(self.user, ref)))

    @extend_schema(request=NewRun, responses={201: RunSerializer, 202: RunSerializer})
    def post(self, request: Request, ref: str) -> Response:
        """Answers for every fruit of a dataset, labelled or not, with no heat maps."""
        model = model_for(self.user, ref)
        dataset = dataset_for(self.user, self.parsed(NewRun).get("dataset", model.name.dataset.name))
        return self.answer_slow(run_model(model=model, dataset=dataset, user=self.user))


class OneRun(ApiView):
    serializer_class = RunSerializer

    def get(self, request: Request, pk: int) -> Response:
        return self.answer(one_of(visible_runs(self.user), pk))


class RunAnswerSerializer(Output):
    sample = serializers.CharField(source="present_code", allow_null=True)
    probabilities = serializers.DictField(child=serializers.FloatField(), allow_null=True)
    interval = serializers.ListField(child=serializers.FloatField(), allow_null=True)

    class Meta:
        model = RunAnswer
        fields = [
            *("sample", "scan", "position", "view", "timepoint"),
            *("value", "probabilities", "interval", "in_domain", "side"),
        ]


class RunResults(ExportingView):
    serializer_class = RunAnswerSerializer

    @extend_schema(responses=RunAnswerSerializer(many=True), parameters=[FORMAT])
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        run = one_of(visible_runs(self.user), pk)
        if self.export_format:
            name = f"{run.dataset}-by-{run.model.name}-{run.model.version}"
            return export(name, self.export_format, *answers_sheet(run))
        return self.answer_listing(answers_of(run))


class NewAmendment(Input):
    position = serializers.IntegerField(min_value=1, max_value=2**31 - 1, default=1)
    value = serializers.JSONField(help_text="The true class or number.")
    sample = serializers.CharField(
        default="",
        allow_blank=True,
        help_text="The fruit's code. One that the dataset has joins that sample.",
    )
    dataset = serializers.CharField(required=False, help_text="By default, the scan's or else the model's.")


class AmendmentSerializer(SlowOutput):
    dataset = serializers.CharField(source="dataset.name")
    sample = serializers.CharField(source="sample.code", allow_null=True)

    class Meta:
        model = Amendment
        fields = [*SLOW_FIELDS, "prediction", "position", "value", "dataset", "sample", "created_at"]

    def get_url(self, row: Amendment) -> str:
        return self.link("amendment", row.pk)


class Amendments(ApiView):
    serializer_class = AmendmentSerializer
    default_wait_seconds = 60

    @extend_schema(request=NewAmendment, responses={201: AmendmentSerializer, 202: AmendmentSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Says what one fruit really was. The fruit and that label are added to a dataset."""
        prediction = one_of(visible_predictions(self.user), pk)
        given = self.parsed(NewAmendment)
        dataset = dataset_for(self.user, given.pop("dataset", usual_dataset(prediction).name), Role.EDITOR)
        code = given.pop("sample")
        return self.answer_slow(
            amend(prediction=prediction, dataset=dataset, code=code, user=self.user, **given)
        )


class OneAmendment(ApiView):
    serializer_class = AmendmentSerializer

    def get(self, request: Request, pk: int) -> Response:
        rows = Amendment.objects.filter(dataset__in=visible_datasets(self.user), sample__deletion=None)
        return self.answer(one_of(rows.filter(prediction__model__deletion=None), pk))
