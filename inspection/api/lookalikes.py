"""Guessed codes that may be one fruit."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.api.base import ApiView
from inspection.api.fields import Input
from inspection.models import Role
from inspection.services import lookalikes


class ReadingSerializer(serializers.Serializer[lookalikes.Reading]):
    code = serializers.CharField()
    sample = serializers.CharField(source="stem", help_text="The code that grouping would give it.")
    view = serializers.CharField()
    timepoint = serializers.CharField()


class LookalikesSerializer(serializers.Serializer[object]):
    groups = serializers.ListField(child=ReadingSerializer(many=True))


class Decision(Input):
    action = serializers.ChoiceField(["group", "distinct"])


class Lookalikes(ApiView):
    serializer_class = LookalikesSerializer

    def get(self, request: Request, name: str) -> Response:
        """Training is refused until there are none."""
        return self.answer({"groups": lookalikes.lookalikes(self.dataset())})

    @extend_schema(request=Decision)
    def post(self, request: Request, name: str) -> Response:
        """Makes each group one sample, or confirms that its codes are different fruit."""
        dataset = self.dataset(Role.EDITOR)
        if self.parsed(Decision)["action"] == "group":
            lookalikes.group_lookalikes(dataset=dataset, user=self.user)
        else:
            lookalikes.confirm_distinct(dataset=dataset)
        return self.get(request, name)
