from django.db import models
from django.urls import reverse

from inspection.models.authored import Authored
from inspection.models.model import OfModelOutsideBin


class Prediction(Authored):
    """A model's answer to one request."""

    model = models.ForeignKey("Model", models.CASCADE, related_name="predictions")
    input_name = models.TextField()
    files = models.ForeignKey("FileSet", models.PROTECT, null=True, related_name="+")
    captures = models.JSONField(default=list)  # the name, view and modality of each in `files`
    scan = models.ForeignKey("Scan", models.SET_NULL, null=True, related_name="predictions")
    explain = models.CharField(max_length=16, blank=True)  # blank for the method's own map
    wavelengths = models.BooleanField(default=False)  # each result says which ones decided it
    keep_input = models.BooleanField(default=True)
    disk_was_low = models.BooleanField(default=False)  # so the input was not kept, though it was to be
    job = models.OneToOneField("Job", models.PROTECT, related_name="+")
    answer = models.JSONField(null=True)  # with file names where the API gives URLs
    pictures = models.ForeignKey("StoredFile", models.PROTECT, null=True, related_name="+")  # one zip

    objects = OfModelOutsideBin["Prediction"]()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"prediction {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("prediction", args=[self.pk])
