from django.db import models
from django.urls import reverse

from inspection.models.authored import Authored
from inspection.models.model import OfModelOutsideBin


class Evaluation(Authored):
    """A finished model's score on other labelled fruit."""

    model = models.ForeignKey("Model", models.CASCADE, related_name="evaluations")
    training_set = models.OneToOneField("TrainingSet", models.RESTRICT, related_name="+")  # all test fruit
    job = models.OneToOneField("Job", models.PROTECT, related_name="+")
    report = models.ForeignKey("StoredFile", models.PROTECT, null=True, related_name="+")
    metrics = models.JSONField(null=True)

    objects = OfModelOutsideBin["Evaluation"]()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"evaluation {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("evaluation", args=[self.pk])
