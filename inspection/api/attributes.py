"""Attributes: their kinds, units and factors."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from datasets.tables.options import NAME_LENGTH, UNIT_LENGTH
from inspection.access import one_of
from inspection.api.base import ApiView
from inspection.api.fields import Input, Output
from inspection.models import Attribute, Role
from inspection.services.attributes import change_attribute, create_attribute
from inspection.services.visibility import attributes_of

_KINDS = ["class", "number"]


class AttributeChange(Input):
    name = serializers.CharField(max_length=NAME_LENGTH, required=False)
    kind = serializers.ChoiceField(_KINDS, required=False)
    unit = serializers.CharField(max_length=UNIT_LENGTH, allow_blank=True, required=False)
    factor = serializers.FloatField(
        required=False, help_text="2 for juice diluted 1:1. Readings stay as typed."
    )


class NewAttribute(AttributeChange):
    name = serializers.CharField(max_length=NAME_LENGTH)
    kind = serializers.ChoiceField(_KINDS)


class AttributeSerializer(Output):
    url = serializers.SerializerMethodField()

    class Meta:
        model = Attribute
        fields = ["url", "id", "name", "kind", "unit", "factor"]

    def get_url(self, attribute: Attribute) -> str:
        return self.link("attribute", self.context["view"].kwargs["name"], attribute.pk)


class Attributes(ApiView):
    serializer_class = AttributeSerializer

    @extend_schema(responses=AttributeSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        return self.answer_page(attributes_of(self.dataset()))

    @extend_schema(request=NewAttribute, responses={201: AttributeSerializer})
    def post(self, request: Request, name: str) -> Response:
        return self.answer(
            create_attribute(dataset=self.dataset(Role.EDITOR), **self.parsed(NewAttribute)), 201
        )


class OneAttribute(ApiView):
    serializer_class = AttributeSerializer

    def get(self, request: Request, name: str, pk: int) -> Response:
        return self.answer(one_of(attributes_of(self.dataset()), pk))

    @extend_schema(request=AttributeChange)
    def patch(self, request: Request, name: str, pk: int) -> Response:
        attribute = one_of(attributes_of(self.dataset(Role.EDITOR)), pk)
        return self.answer(
            change_attribute(attribute=attribute, user=self.user, **self.parsed(AttributeChange))
        )
