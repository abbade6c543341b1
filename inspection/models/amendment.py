from django.db import models

from inspection.models.authored import Authored


class Amendment(Authored):
    """A person's correction of one predicted answer. Its job adds the fruit and its label to a dataset."""

    prediction = models.ForeignKey("Prediction", models.CASCADE, related_name="amendments")
    position = models.PositiveIntegerField()
    value = models.JSONField()
    code = models.TextField(blank=True)  # blank keeps the one that the fruit has
    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="+")
    sample = models.ForeignKey("Sample", models.SET_NULL, null=True, related_name="+")  # once done
    job = models.OneToOneField("Job", models.PROTECT, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"correction {self.pk}"
