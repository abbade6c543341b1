from django.db import models


class TrainingSet(models.Model):
    """Cases and labels as they stood when a training, evaluation or correction was asked for."""

    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="training_sets")
    target = models.JSONField()  # name, kind and unit
    attribute = models.ForeignKey("Attribute", models.RESTRICT, related_name="+")
    split = models.ForeignKey("Split", models.RESTRICT, null=True, related_name="+")  # only for training
    scan_settings = models.JSONField()
    fingerprint = models.CharField(max_length=64)  # of its target's definition and regions
    last_label = models.BigIntegerField(default=0)  # the id of the newest that its cases had
    imports = models.JSONField(default=dict)  # the ids of those that were then "applied", and "undone"
    leaked = models.BooleanField(default=False)  # fruit on two sides turned out to be one fruit
    left_out = models.JSONField(default=list)  # a code and a detail for each reason
    from_regions = models.BooleanField(default=False)  # which then label the fruit that have no label
    sound_class = models.TextField(blank=True, default="")  # as those labels took it

    def __str__(self) -> str:
        return f"training set {self.pk}"


class TrainingCase(models.Model):
    training_set = models.ForeignKey(TrainingSet, models.CASCADE, related_name="cases")
    observation = models.ForeignKey("Observation", models.RESTRICT, related_name="cases")
    sample_code = models.TextField()
    label = models.JSONField()
    label_is_for_view = models.BooleanField(default=False)  # and not for the whole fruit
    regions = models.JSONField(default=list)  # the ids of the target's regions on this fruit
    side = models.CharField(max_length=16, blank=True)  # given once, by the first job that needs it
    # Its label may have changed without a newer one, as when its fruit got another sample, view or timepoint.
    moved = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["training_set"], condition=models.Q(moved=True), name="moved_cases")]
        constraints = [
            models.UniqueConstraint(fields=["training_set", "observation"], name="observation_in_one_case")
        ]

    def __str__(self) -> str:
        return f"{self.sample_code}: {self.label}"
