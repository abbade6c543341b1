from django.db import models
from django.urls import reverse

from inspection.models.authored import Authored
from inspection.models.model import OfModelOutsideBin


class Run(Authored):
    """A model's answers for all the fruit of a dataset."""

    model = models.ForeignKey("Model", models.CASCADE, related_name="runs")
    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="runs")
    job = models.OneToOneField("Job", models.PROTECT, related_name="+")
    writer = models.UUIDField(null=True)  # the attempt that finished; only its answers count
    warnings = models.JSONField(default=list)

    objects = OfModelOutsideBin["Run"]()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"run {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])


class RunAnswer(models.Model):
    """It holds its own words for the fruit, since segmenting again replaces the observation."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="answers", db_index=False)
    writer = models.UUIDField()
    sample = models.ForeignKey("Sample", models.SET_NULL, null=True, related_name="run_answers")
    code = models.TextField(blank=True, default="")  # as it was, should the sample be merged into another
    scan = models.ForeignKey("Scan", models.CASCADE, null=True, related_name="+")
    position = models.PositiveIntegerField()
    view = models.CharField(max_length=64, blank=True)
    timepoint = models.CharField(max_length=64, blank=True)
    side = models.CharField(max_length=16, blank=True)  # of the model's split, if it has seen the fruit
    value = models.JSONField()
    probabilities = models.JSONField(null=True)
    interval = models.JSONField(null=True)
    in_domain = models.BooleanField()

    class Meta:
        indexes = [models.Index(fields=["run", "writer", "id", "sample", "scan"], name="answers_of_run")]

    def __str__(self) -> str:
        return str(self.value)

    @property
    def present_code(self) -> str | None:
        return self.sample.code if self.sample else self.code or None
