from django.db import models


class Attribute(models.Model):
    """Something recorded about samples: a number with a unit, or a class."""

    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="attributes")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=8, choices=[("class", "class"), ("number", "number")])
    unit = models.CharField(max_length=32, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "name"], name="attribute_unique_in_dataset")]

    def __str__(self) -> str:
        return self.name
