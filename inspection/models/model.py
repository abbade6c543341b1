from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from inspection.models.authored import Authored
from inspection.models.dataset import validate_url_name
from inspection.models.deletion import IN_BIN, OutsideBin, Row, bin_index, deletion_field


class _NameInUse(models.Manager["ModelName"]):
    def get_queryset(self) -> models.QuerySet["ModelName"]:
        return super().get_queryset().filter(released=False)


class ModelName(models.Model):
    """What scripts call. It belongs to one dataset and one target, and serves its live version."""

    name = models.CharField(max_length=64, validators=[validate_url_name])
    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="model_names")
    target = models.ForeignKey("Attribute", models.RESTRICT, related_name="+")
    live = models.OneToOneField("Model", models.SET_NULL, null=True, related_name="+")
    released = models.BooleanField(default=False)  # all its versions are in the bin, so the name is free
    last_deleted = models.PositiveIntegerField(default=0)  # a deleted version's number is not given again

    objects = _NameInUse()
    everything = models.Manager["ModelName"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("name"), condition=models.Q(released=False), name="model_name_unique"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Model(Authored):
    """A method trained on a frozen training set."""

    name = models.ForeignKey(ModelName, models.CASCADE, related_name="versions")
    version = models.PositiveIntegerField()
    method = models.CharField(max_length=32)
    options = models.JSONField()
    training_set = models.ForeignKey("TrainingSet", models.RESTRICT, related_name="trained")
    job = models.OneToOneField("Job", models.PROTECT, related_name="+")
    bundle = models.ForeignKey("StoredFile", models.PROTECT, null=True, related_name="+")
    report = models.ForeignKey("StoredFile", models.PROTECT, null=True, related_name="+")
    # A bundle as it was sent, until a worker has made this server's own from it. It is never served.
    upload = models.ForeignKey("StoredFile", models.PROTECT, null=True, related_name="+")
    manifest = models.JSONField(default=dict)
    comparison = models.ForeignKey("Comparison", models.RESTRICT, null=True, related_name="candidates")
    # A correction keeps this version's weights. Its own training set holds the fruit that gave its line.
    corrects = models.ForeignKey("self", models.RESTRICT, null=True, related_name="+")
    deletion = deletion_field()

    objects = OutsideBin["Model"]()
    everything = models.Manager["Model"]()

    class Meta:
        ordering = ["-pk"]
        indexes = [bin_index("models")]
        constraints = [models.UniqueConstraint(fields=["name", "version"], name="version_unique_in_name")]

    def __str__(self) -> str:
        return self.ref

    def get_absolute_url(self) -> str:
        return reverse("model", args=[self.ref])

    @property
    def ref(self) -> str:
        return f"{self.name.name}@{self.version}"

    @property
    def uploaded(self) -> bool:
        """It was trained on another server, so it has no report, and its training set has no cases."""
        return self.job.kind == "upload_model"

    @property
    def live(self) -> bool:
        return self.name.live_id == self.pk


class OfModelOutsideBin(models.Manager[Row]):
    """What a model made is in the bin while the model is."""

    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().exclude(model__in=Model.everything.filter(IN_BIN))
