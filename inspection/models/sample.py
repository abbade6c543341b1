from django.db import models
from django.urls import reverse

from inspection.models.deletion import IN_BIN, OUTSIDE_BIN, OutsideBin, bin_index, deletion_field

CODE_LENGTH = 200


class Sample(models.Model):
    """One physical fruit."""

    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="samples")
    code = models.CharField(max_length=CODE_LENGTH)
    excluded = models.TextField(blank=True, default="")  # why it is kept out of training
    source = models.ForeignKey("TableImport", models.SET_NULL, null=True, related_name="samples")
    deletion = deletion_field()

    objects = OutsideBin["Sample"]()
    everything = models.Manager["Sample"]()

    class Meta:
        indexes = [
            bin_index("samples"),
            models.Index(fields=["dataset", "deletion", "id"], name="samples_of_dataset"),
            models.Index(
                fields=["dataset", "deletion"], condition=~models.Q(excluded=""), name="excluded_samples"
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["dataset", "code"], condition=OUTSIDE_BIN, name="sample_code_unique_in_dataset"
            ),
            models.CheckConstraint(condition=~models.Q(code=""), name="sample_has_a_code"),
        ]

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("sample", args=[self.dataset.name, self.pk])


def binned_samples() -> models.QuerySet[Sample]:
    return Sample.everything.filter(IN_BIN)
