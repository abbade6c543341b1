from django.db import models


class TrainingSet(models.Model):
    """Cases and labels as they stood when a training, evaluation or correction was asked for."""

    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="training_sets")
    target = models.JSONField()  # name, kind and unit
    attribute = models.ForeignKey("Attribute", models.RESTRICT, related_name="+")
    split = models.ForeignKey("Split", models.RESTRICT, null=True, related_name="+")  # only for training
    scan_settings = models.JSONField()
    fingerprint = models.CharField(max_length=64)  # of all that its labels followed from
    leaked = models.BooleanField(default=False)  # fruit on two sides turned out to be one fruit
    left_out = models.JSONField(default=list)  # a code and a detail for each reason

    def __str__(self) -> str:
        return f"training set {self.pk}"


class TrainingCase(models.Model):
    training_set = models.ForeignKey(TrainingSet, models.CASCADE, related_name="cases")
    observation = models.ForeignKey("Observation", models.RESTRICT, related_name="cases")
    sample_code = models.TextField()
    label = models.JSONField()
    side = models.CharField(max_length=16, blank=True)  # given once, by the first job that needs it

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["training_set", "observation"], name="observation_in_one_case")
        ]

    def __str__(self) -> str:
        return f"{self.sample_code}: {self.label}"
