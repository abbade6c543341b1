"""Datasets and their members."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.access import visible_datasets
from inspection.api.base import ApiView
from inspection.api.fields import Input, JsonObject, Output
from inspection.models import Dataset, Membership, Role
from inspection.models.dataset import validate_url_name
from inspection.services import datasets
from inspection.services.bin.deleting import delete_dataset


class DatasetChange(Input):
    description = serializers.CharField(max_length=2000, allow_blank=True, required=False)
    scan_settings = JsonObject(required=False, allow_null=True)


class NewDataset(DatasetChange):
    name = serializers.CharField(max_length=64, validators=[validate_url_name])


class DatasetSerializer(Output):
    url = serializers.SerializerMethodField()
    scan_settings = JsonObject()

    class Meta:
        model = Dataset
        fields = ["url", "name", "description", "scan_settings", "created_at"]

    def get_url(self, dataset: Dataset) -> str:
        return self.link("dataset", dataset.name)


class Datasets(ApiView):
    serializer_class = DatasetSerializer

    @extend_schema(responses=DatasetSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.answer_page(visible_datasets(self.user))

    @extend_schema(request=NewDataset, responses={201: DatasetSerializer})
    def post(self, request: Request) -> Response:
        return self.answer(datasets.create_dataset(user=self.user, **self.parsed(NewDataset)), 201)


class OneDataset(ApiView):
    serializer_class = DatasetSerializer

    def get(self, request: Request, name: str) -> Response:
        return self.answer(self.dataset())

    @extend_schema(request=DatasetChange)
    def patch(self, request: Request, name: str) -> Response:
        """Scan settings that are not named stay, and null restores a default."""
        dataset = self.dataset(Role.EDITOR)
        return self.answer(datasets.change_dataset(dataset=dataset, **self.parsed(DatasetChange)))

    def delete(self, request: Request, name: str) -> Response:
        """Moves it to the bin, with its models. Its name is free again."""
        delete_dataset(dataset=self.dataset(Role.OWNER), user=self.user)
        return Response(status=204)


class NewMember(Input):
    user = serializers.CharField(max_length=150)
    role = serializers.ChoiceField(Role.choices, default=Role.EDITOR)


class MemberSerializer(Output):
    user = serializers.CharField(source="user.username")

    class Meta:
        model = Membership
        fields = ["user", "role"]


class Members(ApiView):
    serializer_class = MemberSerializer

    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        return self.answer_page(self.dataset().memberships.select_related("user"))

    @extend_schema(request=NewMember, responses={201: MemberSerializer})
    def post(self, request: Request, name: str) -> Response:
        """Adds a member, or changes a member's role."""
        dataset, given = self.dataset(Role.OWNER), self.parsed(NewMember)
        datasets.set_role(dataset=dataset, username=given["user"], role=given["role"])
        return self.answer(dataset.memberships.get(user__username=given["user"]), 201)


class OneMember(ApiView):
    serializer_class = MemberSerializer

    def delete(self, request: Request, name: str, username: str) -> Response:
        datasets.set_role(dataset=self.dataset(Role.OWNER), username=username, role=None)
        return Response(status=204)
