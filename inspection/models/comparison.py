from django.db import models
from django.urls import reverse

from inspection.models.authored import Authored
from inspection.models.job import Status


class Comparison(Authored):
    """Models trained on one training set. Its job ranks them once each of their own jobs has ended."""

    training_set = models.OneToOneField("TrainingSet", models.RESTRICT, related_name="+")
    job = models.OneToOneField("Job", models.PROTECT, related_name="+")
    ranking = models.JSONField(null=True)  # each standing's index is into the candidates, by version
    report = models.ForeignKey("StoredFile", models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"comparison {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("comparison", args=[self.pk])

    @property
    def status(self) -> str:
        begun = self.job.status == Status.QUEUED and self.job.parts.filter(attempts__gt=0).exists()
        return Status.RUNNING if begun else self.job.status
