from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from inspection.models.authored import Authored


class IdempotentRequest(Authored):
    """A POST that carried an Idempotency-Key, and what to answer when it comes again."""

    key = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=64)
    outcome = models.JSONField(null=True, encoder=DjangoJSONEncoder)  # null while the first request runs
    job = models.ForeignKey("Job", models.SET_NULL, null=True, related_name="+")  # the first that it queued

    class Meta:
        constraints = [models.UniqueConstraint(fields=["created_by", "key"], name="one_request_per_key")]

    def __str__(self) -> str:
        return self.key
