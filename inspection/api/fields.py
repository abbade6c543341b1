"""Pieces that the API's serializers share."""

from collections.abc import Mapping
from typing import Any

from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ParseError

from inspection.api.parsers import parse_json
from inspection.models import Job, Status
from inspection.services.uploads import finished_files
from inspection.store import HashedFile
from inspection.web.forms import ReceivedFile


class Input(serializers.Serializer[Any]):
    """Refuses a field that it does not know, so that a misspelt one is not dropped in silence."""

    def to_internal_value(self, data: Any) -> Any:
        known = self.fields.keys() | {"csrfmiddlewaretoken"}
        if isinstance(data, Mapping) and (unknown := sorted(data.keys() - known)):
            raise serializers.ValidationError(
                {unknown[0]: f"Not known. Choose from {', '.join(self.fields)}."}
            )
        return super().to_internal_value(data)


@extend_schema_field(OpenApiTypes.BINARY)
class _File(serializers.Field[HashedFile, Any, Any, Any]):
    def to_internal_value(self, data: object) -> HashedFile:
        if not isinstance(data, ReceivedFile):
            raise serializers.ValidationError("Send a file in a multipart form, as in curl -F file=@NAME.")
        return data.hashed


class Files(serializers.ListField):
    """A repeated part of a multipart form, as HashedFiles."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"child": _File(), "default": list, **options})


class Uploads(serializers.ListField):
    """The ids of finished resumable uploads, repeated or comma-separated, as HashedFiles."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"child": serializers.UUIDField(), "default": list, **options})

    def to_internal_value(self, data: Any) -> list[HashedFile]:
        listed = data if isinstance(data, list) else [data]
        ids = [part.strip("[]\"' ") for item in listed for part in str(item).split(",")]
        return finished_files(self.context["request"].user, super().to_internal_value(ids))


@extend_schema_field(OpenApiTypes.OBJECT)
class JsonObject(serializers.Field[dict[str, Any], Any, Any, Any]):
    """An object in a JSON body, or its text in a form."""

    def to_internal_value(self, data: object) -> dict[str, Any]:
        try:
            value = parse_json(data) if isinstance(data, str) else data
        except ParseError as error:
            raise serializers.ValidationError(error.detail) from None
        if not isinstance(value, dict):
            raise serializers.ValidationError('Give a JSON object, such as {"name": "value"}.')
        return value

    def to_representation(self, value: dict[str, Any]) -> dict[str, Any]:
        return value


class CheckSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    detail = serializers.CharField()


class Output(serializers.ModelSerializer[Any]):
    def link(self, name: str, *arguments: object) -> str:
        """The absolute URL of one of the API's routes."""
        return str(self.context["request"].build_absolute_uri(reverse(f"api:{name}", args=arguments)))


def error_of(job: Job) -> dict[str, str] | None:
    return {"code": job.error_code, "detail": job.error_detail} if job.status == Status.FAILED else None


class SlowOutput(Output):
    """A row that a job works on. Subclasses define `get_url`, and list SLOW_FIELDS among their fields."""

    url = serializers.SerializerMethodField()
    job = serializers.SerializerMethodField()
    status = serializers.ChoiceField(Status.choices, source="job.status")
    error = serializers.SerializerMethodField()

    def get_job(self, row: Any) -> str:
        return self.link("job", row.job_id)

    @extend_schema_field(CheckSerializer(allow_null=True))
    def get_error(self, row: Any) -> dict[str, str] | None:
        return error_of(row.job)


SLOW_FIELDS = ["url", "job", "status", "error"]
