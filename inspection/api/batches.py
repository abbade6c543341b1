"""A whole folder of scans in one request."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from inspection.api.base import ApiView
from inspection.api.captures import sent_in
from inspection.api.scans import NewScan, naming_in
from inspection.models import Role
from inspection.services import batches


class NewBatch(NewScan):
    folder_attribute = serializers.CharField(
        max_length=100,
        required=False,
        allow_blank=True,
        help_text="The attribute that photos' folders are values of. By default `class`, if the folders look "
        "like classes. Blank for none.",
    )
    share_references = serializers.BooleanField(
        default=False, help_text="A loose white and dark serve every scan that has none."
    )


class BatchOutcome(serializers.Serializer[Any]):
    name = serializers.CharField()
    scan = serializers.CharField(allow_null=True, help_text="Its URL. A worker reads it next.")
    is_new = serializers.BooleanField()
    refusal = serializers.CharField(allow_blank=True)


class Batch(serializers.Serializer[Any]):
    stored = serializers.IntegerField()
    refused = serializers.IntegerField()
    results = BatchOutcome(many=True)


class Batches(ApiView):
    @extend_schema(request=NewBatch, responses={202: Batch})
    def post(self, request: Request, name: str) -> Response:
        """Every scan in a zip, or among the files. One that is refused stops no other."""
        dataset, given = self.dataset(Role.EDITOR), self.parsed(NewBatch)
        outcomes = batches.add_batch(
            dataset=dataset,
            sent=sent_in(given, self.user),
            naming=naming_in(given),
            share_references=given["share_references"],
            folder_attribute=given.get("folder_attribute"),
            user=self.user,
        )
        results = [
            vars(one) | {"scan": one.scan and reverse("api:scan", [name, one.scan.pk], request=request)}
            for one in outcomes
        ]
        stored = sum(one.scan is not None for one in outcomes)
        return Response(
            Batch({"stored": stored, "refused": len(results) - stored, "results": results}).data, 202
        )
