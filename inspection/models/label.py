from django.db import models

from inspection.models.authored import Authored


class Label(Authored):
    """One recorded value of an attribute for a sample."""

    sample = models.ForeignKey("Sample", models.CASCADE, related_name="labels")
    attribute = models.ForeignKey("Attribute", models.CASCADE, related_name="labels")
    view = models.CharField(max_length=64, blank=True)
    timepoint = models.CharField(max_length=64, blank=True)
    value = models.JSONField()

    def __str__(self) -> str:
        return str(self.value)
