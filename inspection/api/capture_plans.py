"""Which of a folder's files belong together, from their names alone."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.access import model_for
from inspection.api.base import ApiView
from inspection.api.captures import ModalityField
from inspection.api.fields import CheckSerializer, Input
from inspection.services.capture_plans import plan_predictions, plan_uploads
from inspection.services.uploads import LONGEST_NAME


class FileNames(Input):
    names = serializers.ListField(
        child=serializers.CharField(max_length=LONGEST_NAME, trim_whitespace=False),
        help_text="With their folders, parted by forward slashes.",
    )
    modality = ModalityField()


class PlannedCapture(serializers.Serializer[Any]):
    name = serializers.CharField()
    files = serializers.ListField(child=serializers.CharField())
    references = serializers.ListField(child=serializers.CharField(), help_text="Send these as `file` too.")
    complete = serializers.BooleanField(help_text="False while a reference or a view may be missing.")
    problem = CheckSerializer(allow_null=True)
    folder_attribute = serializers.CharField(
        allow_null=True, help_text="Where the folders look like classes."
    )


class CapturePlan(serializers.Serializer[Any]):
    captures = PlannedCapture(many=True)


class UploadPlan(ApiView):
    serializer_class = CapturePlan

    @extend_schema(request=FileNames)
    def post(self, request: Request, name: str) -> Response:
        """Sorts file names into captures, each for one `POST scans/`. It stores nothing."""
        dataset, given = self.dataset(), self.parsed(FileNames)
        return self.answer({"captures": plan_uploads(dataset, given["names"], given.get("modality"))})


class PredictionPlan(ApiView):
    serializer_class = CapturePlan

    @extend_schema(request=FileNames)
    def post(self, request: Request, ref: str) -> Response:
        """Sorts file names into captures, each for one `POST predictions/`. It stores nothing."""
        model, given = model_for(self.user, ref), self.parsed(FileNames)
        return self.answer({"captures": plan_predictions(model, given["names"], given.get("modality"))})
