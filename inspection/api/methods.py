"""The methods that can be trained, from the registry."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.api.base import ApiView
from inspection.api.fields import JsonObject
from mlmodels.registry import METHODS, Method


class MethodSerializer(serializers.Serializer[Method]):
    name = serializers.CharField()
    summary = serializers.CharField()
    takes = serializers.CharField()
    targets = serializers.ListField(child=serializers.CharField())
    heatmaps = serializers.ListField(child=serializers.CharField())
    options = JsonObject(source="options.model_json_schema", help_text="A JSON schema.")
    paper_preset = JsonObject(source="options.PAPER")


class Methods(ApiView):
    serializer_class = MethodSerializer

    @extend_schema(responses=MethodSerializer(many=True))
    def get(self, request: Request) -> Response:
        page = self.paginate_queryset(list(METHODS.values()))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)
