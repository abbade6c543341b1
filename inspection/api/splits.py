"""A dataset's stored splits."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.api.base import ApiView
from inspection.api.fields import Input, JsonObject, Output
from inspection.errors import NotFound
from inspection.models import Role, Split
from inspection.models.dataset import validate_url_name
from inspection.services.splits import create_split


class NewSplit(Input):
    name = serializers.CharField(max_length=64, validators=[validate_url_name])
    rule = JsonObject(default=dict)


class SplitSerializer(Output):
    url = serializers.SerializerMethodField()
    rule = JsonObject()

    class Meta:
        model = Split
        fields = ["url", "name", "rule"]

    def get_url(self, split: Split) -> str:
        return self.link("split", split.dataset.name, split.name)


class SidesSerializer(SplitSerializer):
    sides = serializers.SerializerMethodField(help_text="By sample: test, train, fold-1, fold-2, ...")

    class Meta(SplitSerializer.Meta):
        fields = [*SplitSerializer.Meta.fields, "sides"]

    def get_sides(self, split: Split) -> dict[str, str]:
        return dict(split.sides.order_by("sample__code").values_list("sample__code", "side"))


class Splits(ApiView):
    serializer_class = SplitSerializer

    @extend_schema(responses=SplitSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        return self.answer_page(self.dataset().splits.all())

    @extend_schema(request=NewSplit, responses={201: SplitSerializer})
    def post(self, request: Request, name: str) -> Response:
        """Samples get their sides when a model first uses them, and never move."""
        return self.answer(create_split(dataset=self.dataset(Role.EDITOR), **self.parsed(NewSplit)), 201)


class OneSplit(ApiView):
    serializer_class = SidesSerializer

    def get(self, request: Request, name: str, split: str) -> Response:
        if row := self.dataset().splits.filter(name=split).first():
            return self.answer(row)
        raise NotFound(f"{name} has no split {split!r}.")
