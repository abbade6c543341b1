from django.db import models

from datasets.tables.headings import Heading
from datasets.tables.options import NAME_LENGTH, UNIT_LENGTH


class Attribute(models.Model):
    """Something recorded about samples: a number with a unit, or a class."""

    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="attributes")
    name = models.CharField(max_length=NAME_LENGTH)
    key = models.TextField(editable=False)  # the name without case or spaces
    kind = models.CharField(max_length=8, choices=[("class", "class"), ("number", "number")])
    kind_confirmed = models.BooleanField(default=False)  # by a person, so training need not ask
    unit = models.CharField(max_length=UNIT_LENGTH, blank=True)
    factor = models.FloatField(default=1)  # applies to the mean; readings stay as typed
    source = models.ForeignKey("TableImport", models.SET_NULL, null=True, related_name="attributes")

    # Past these, readings are flagged. They follow the labels, and are null while there are too few.
    usual_low = models.FloatField(null=True)
    usual_high = models.FloatField(null=True)
    usual_spread = models.FloatField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["dataset", "key"], name="attribute_unique_in_dataset"),
            models.CheckConstraint(condition=models.Q(factor__gt=0), name="attribute_factor_positive"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def title(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    def heading(self, *, factor_applied: bool = False) -> Heading:
        return Heading(
            self.name, self.unit, "class" if self.kind == "class" else "number", self.factor, factor_applied
        )
