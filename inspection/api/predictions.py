"""POST a scan or a table to a model, and get each fruit's answer."""

from collections.abc import Mapping
from copy import copy
from mimetypes import guess_type
from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.access import model_for, one_of, prediction_for, row_for, visible_predictions
from inspection.api.authentication import only_predicts, token_limited
from inspection.api.base import ApiView
from inspection.api.captures import CaptureFields, sent_in
from inspection.api.fields import SLOW_FIELDS, CheckSerializer, Files, SlowOutput
from inspection.api.observations import BoxSerializer
from inspection.api.scans import CodesField
from inspection.models import Prediction, Scan
from inspection.services import predictions
from inspection.services.prediction_search import search_predictions

_SEARCH = OpenApiParameter("search", description="Part of the input's name, or the start of a code or class.")
_TABLE_OPTIONS = ("sheet", "encoding")


class NewPrediction(CaptureFields):
    scan = serializers.IntegerField(required=False, help_text="The id of a stored scan, in place of files.")
    rgb = Files(help_text="One fruit's colour photos, whatever they are called.")
    xray = Files(help_text="Its X-rays.")
    views = CodesField(
        default=list,
        help_text="For one fruit's several scans: their views, comma-separated, in the order sent. With "
        "`rgb` and `xray`, one list serves both. By default they are read from the names.",
    )
    explain = serializers.CharField(
        default="", help_text="`none`, or one of the method's heat maps. By default, the method's own."
    )
    wavelengths = serializers.BooleanField(
        default=False, help_text="Say which wavelengths decided each answer."
    )
    keep_input = serializers.BooleanField(default=True)
    sheet = serializers.CharField(required=False, help_text="For a workbook with several sheets.")
    encoding = serializers.CharField(required=False)

    def get_fields(self) -> dict[str, Any]:
        """DRF's deep copy builds each field anew. None of these has a part that depends on the request."""
        return {name: copy(field) for name, field in self._declared_fields.items()}


class SharesSerializer(serializers.Serializer[Any]):
    """Only from a model that learned from regions."""

    shares = serializers.DictField(
        child=serializers.FloatField(), required=False, help_text="Of the fruit's area, by class."
    )
    damaged_share = serializers.FloatField(
        required=False, allow_null=True, help_text="Null with no sound class."
    )


class HeatmapSerializer(SharesSerializer):
    kind = serializers.CharField()
    modality = serializers.CharField()
    view = serializers.CharField(allow_null=True)
    box = BoxSerializer(required=False, help_text="Where the fruit lies in this view.")
    found_nothing = serializers.BooleanField(required=False, help_text="No part of the map is hot.")
    share = serializers.FloatField(required=False, help_text="How much this picture counted, for cnn_lstm.")
    image = serializers.URLField(help_text="A PNG over the fruit, with a colour bar.")
    values = serializers.URLField(help_text="A float32 .npy, the size of the box. NaN is outside the fruit.")
    classes = serializers.ListField(child=serializers.CharField(), required=False)
    class_map = serializers.URLField(
        required=False, help_text="An int8 .npy of places in `classes`. -1 is outside the fruit."
    )


class PeakSerializer(serializers.Serializer[Any]):
    band = serializers.IntegerField(help_text="From 1, among those that the model accepts.")
    nm = serializers.FloatField(allow_null=True)
    weight = serializers.FloatField()


class WavelengthsSerializer(serializers.Serializer[Any]):
    peaks = PeakSerializer(many=True, help_text="Up to five, the weightiest first.")
    weights = serializers.ListField(child=serializers.FloatField(), help_text="By band; the largest is 1.")


class MissingViewSerializer(serializers.Serializer[Any]):
    view = serializers.CharField(allow_null=True)
    modality = serializers.CharField()


class ResultSerializer(SharesSerializer):
    position = serializers.IntegerField()
    sample = serializers.CharField(
        allow_null=True, help_text="The code, for a stored scan or a table with codes."
    )
    box = BoxSerializer(allow_null=True)
    value = serializers.JSONField(help_text="A class or a number.")
    probabilities = serializers.DictField(child=serializers.FloatField(), allow_null=True)
    interval = serializers.ListField(
        child=serializers.FloatField(), allow_null=True, help_text="The 90% range."
    )
    in_domain = serializers.BooleanField()
    wavelengths = WavelengthsSerializer(required=False, help_text="Only if it was asked for.")
    area_threshold = serializers.FloatField(
        required=False, allow_null=True, help_text="A fruit is damaged above this share."
    )
    missing_views = MissingViewSerializer(many=True, required=False, help_text="For cnn_lstm.")
    view_shares = serializers.DictField(
        child=serializers.FloatField(), required=False, help_text="How much each view counted, with its maps."
    )
    modality_shares = serializers.DictField(child=serializers.FloatField(), required=False)
    heatmaps = HeatmapSerializer(many=True)


class PredictionSerializer(SlowOutput):
    model = serializers.CharField(source="model.ref")
    input = serializers.CharField(source="input_name")

    class Meta:
        model = Prediction
        fields = [*SLOW_FIELDS, "id", "model", "input", "scan", "created_at"]

    def get_url(self, prediction: Prediction) -> str:
        return self.link("prediction", prediction.pk)


class AnswerSerializer(PredictionSerializer):
    # These three describe the answer for the OpenAPI file. It is stored in its final shape.
    overlay = serializers.URLField(required=False, allow_null=True)
    warnings = CheckSerializer(many=True, required=False)
    results = ResultSerializer(many=True, required=False)

    class Meta(PredictionSerializer.Meta):
        fields = [*PredictionSerializer.Meta.fields, "overlay", "warnings", "results"]

    def to_representation(self, instance: Prediction) -> dict[str, Any]:
        data = super().to_representation(instance)
        return data | predictions.answer_of(instance, lambda name: f"{data['url']}files/{name}")


class Predictions(ApiView):
    default_wait_seconds = 60
    written_by_job = ["answer"]

    def check_permissions(self, request: Request) -> None:
        """Here, since a repeated Idempotency-Key is answered without `post`."""
        super().check_permissions(request)
        form = request.data if only_predicts(request.auth) else None
        if isinstance(form, Mapping) and form.get("scan") not in (None, ""):
            raise token_limited()

    def get_serializer_class(self) -> type[PredictionSerializer]:
        return AnswerSerializer if self.request.method == "POST" else PredictionSerializer

    @extend_schema(responses=PredictionSerializer(many=True), parameters=[_SEARCH])
    def get(self, request: Request, ref: str) -> Response:
        rows = visible_predictions(self.user).filter(model=model_for(self.user, ref))
        found = search_predictions(rows, request.GET.get("search", ""))
        return self.answer_page(found.select_related("job", "model__name").defer("answer"))

    @extend_schema(request=NewPrediction, responses={201: AnswerSerializer, 202: AnswerSerializer})
    def post(self, request: Request, ref: str) -> Response:
        """A capture, one fruit's views, a spectra table or a stored scan. Waits 60 s by default."""
        model, given = model_for(self.user, ref), self.parsed(NewPrediction)
        prediction = predictions.predict(
            model=model,
            sent=sent_in(given, self.user),
            scan=row_for(self.user, Scan.objects.all(), given["scan"]) if "scan" in given else None,
            photos={"rgb": given["rgb"], "xray": given["xray"]},
            views=given["views"],
            explain=given["explain"].lower(),
            wavelengths=given["wavelengths"],
            keep_input=given["keep_input"],
            table_options={option: given[option] for option in _TABLE_OPTIONS if option in given},
            user=self.user,
        )
        return self.answer_slow(prediction)


class OnePrediction(ApiView):
    serializer_class = AnswerSerializer

    def get(self, request: Request, pk: int) -> Response:
        return self.answer(one_of(visible_predictions(self.user).select_related("job"), pk))


class PredictionFile(ApiView):
    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, file_name: str) -> HttpResponse:
        prediction = prediction_for(self.user, pk)
        content_type = guess_type(file_name)[0] or "application/octet-stream"
        return HttpResponse(predictions.picture_of(prediction, file_name), content_type=content_type)
