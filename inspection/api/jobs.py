"""Watching and cancelling jobs."""

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.access import job_to_cancel, row_for
from inspection.api.base import ApiView
from inspection.api.fields import CheckSerializer, Output, error_of
from inspection.models import Job
from inspection.services import jobs


class JobSerializer(Output):
    url = serializers.SerializerMethodField()
    error = serializers.SerializerMethodField()
    log = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Job
        fields = [
            *("url", "id", "kind", "status", "progress", "message", "seconds_left", "log", "error"),
            *("attempts", "created_at", "started_at", "finished_at"),
        ]

    def get_url(self, job: Job) -> str:
        return self.link("job", job.pk)

    @extend_schema_field(CheckSerializer(allow_null=True))
    def get_error(self, job: Job) -> dict[str, str] | None:
        return error_of(job)


class OneJob(ApiView):
    serializer_class = JobSerializer

    def get(self, request: Request, pk: int) -> Response:
        return self.answer(row_for(self.user, Job.objects.all(), pk))


class CancelJob(ApiView):
    serializer_class = JobSerializer

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        """A queued job ends at once, and a running one at its next step."""
        return self.answer(jobs.cancel(job=job_to_cancel(self.user, pk)))
