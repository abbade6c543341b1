"""A network's curves while it trains."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.access import model_for
from inspection.api.base import ApiView
from inspection.api.fields import JsonObject
from inspection.services.checkpoints import live_curves


class LiveCurvesSerializer(serializers.Serializer[Any]):
    most_epochs = serializers.IntegerField(allow_null=True)
    curves = JsonObject(
        help_text="`epochs`, and loss and accuracy for `training`, `validation` and `stopping`. The last are "
        "the fruit set aside to stop early on, and their lists end when the search does."
    )


class LiveCurves(ApiView):
    serializer_class = LiveCurvesSerializer

    def get(self, request: Request, ref: str) -> Response:
        """The fit that is under way. Empty before and after; a finished model's curves are in its report."""
        live = live_curves(model_for(self.user, ref))
        return Response(LiveCurvesSerializer(live or {"curves": {}}).data)
