from django.db import models

from inspection.models.sample import binned_samples


class Split(models.Model):
    """A named assignment of samples to training, validation folds and test."""

    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="splits")
    name = models.CharField(max_length=64)
    rule = models.JSONField()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["dataset", "name"], name="split_name_unique_in_dataset")
        ]

    def __str__(self) -> str:
        return self.name


class _OfSampleOutsideBin(models.Manager["SplitSide"]):
    def get_queryset(self) -> models.QuerySet["SplitSide"]:
        return super().get_queryset().exclude(sample__in=binned_samples())


class SplitSide(models.Model):
    split = models.ForeignKey(Split, models.CASCADE, related_name="sides")
    sample = models.ForeignKey("Sample", models.CASCADE, related_name="sides")
    side = models.CharField(max_length=16)

    objects = _OfSampleOutsideBin()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["split", "sample"], name="one_side_per_sample")]

    def __str__(self) -> str:
        return self.side
