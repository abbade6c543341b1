from django.db import models
from django.utils import timezone

from inspection.models.authored import Authored


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (Status.QUEUED, Status.RUNNING)


class Job(Authored):
    """One unit of slow work. This row is the truth; a Celery message only wakes a worker."""

    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="jobs")
    whole = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")  # waits for its parts
    kind = models.CharField(max_length=32)
    queue = models.CharField(max_length=16)
    arguments = models.JSONField(default=dict)
    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED)
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True)
    log = models.JSONField(default=list)
    error_code = models.CharField(max_length=64, blank=True)
    error_detail = models.TextField(blank=True)
    error_status = models.PositiveSmallIntegerField(null=True)  # what a waiting request answers
    attempts = models.PositiveSmallIntegerField(default=0)
    claim = models.UUIDField(null=True)
    worker = models.TextField(blank=True, default="")  # the process that claimed it last
    request_id = models.CharField(max_length=64, blank=True, default="")  # of the request that queued it
    cancel_requested = models.BooleanField(default=False)
    signalled_at = models.DateTimeField(default=timezone.now)  # last wake-up if queued, last beat if running
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["status", "queue", "id"], name="job_next_in_queue")]
        constraints = [
            models.CheckConstraint(condition=models.Q(status__in=Status.values), name="job_status_known"),
            models.CheckConstraint(
                condition=models.Q(status=Status.RUNNING, claim__isnull=False)
                | (~models.Q(status=Status.RUNNING) & models.Q(claim__isnull=True)),
                name="job_claimed_only_while_running",
            ),
            models.CheckConstraint(
                condition=~models.Q(status=Status.FAILED, error_detail=""), name="job_failure_has_a_cause"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"

    @property
    def finished(self) -> bool:
        return self.status not in UNFINISHED

    @property
    def seconds_left(self) -> int | None:
        if self.status != Status.RUNNING or self.started_at is None or self.progress < 0.05:
            return None
        spent = (timezone.now() - self.started_at).total_seconds()
        return round(spent * (1 - self.progress) / self.progress)
