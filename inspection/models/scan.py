from django.db import models
from django.urls import reverse

from inspection.models.authored import Authored
from inspection.models.deletion import OUTSIDE_BIN, OutsideBin, bin_index, deletion_field


class Scan(Authored):
    """One capture as uploaded, with what its last reading found."""

    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="scans")
    name = models.TextField()
    modality = models.CharField(max_length=8, default="cube")
    fingerprint = models.CharField(max_length=64)  # of the pixels' files alone
    files = models.ForeignKey("FileSet", models.PROTECT, related_name="+")
    naming = models.JSONField(default=dict)  # what the upload said: samples, view, timepoint, attributes
    named_by = models.CharField(
        max_length=8, blank=True
    )  # "guess", "given", or blank while no fruit had a code
    view = models.CharField(max_length=64, blank=True)
    timepoint = models.CharField(max_length=64, blank=True)
    height = models.PositiveIntegerField()
    width = models.PositiveIntegerField()
    bands = models.PositiveIntegerField()
    job = models.OneToOneField("Job", models.PROTECT, related_name="+")  # the latest
    calibration = models.OneToOneField("Calibration", models.SET_NULL, null=True, related_name="+")
    checks = models.JSONField(default=list)
    notes = models.JSONField(default=list)
    preview = models.ForeignKey("StoredFile", models.PROTECT, null=True, related_name="+")
    overlay = models.ForeignKey("StoredFile", models.PROTECT, null=True, related_name="+")
    deletion = deletion_field()

    objects = OutsideBin["Scan"]()
    everything = models.Manager["Scan"]()

    class Meta:
        ordering = ["pk"]
        indexes = [
            bin_index("scans"),
            models.Index(fields=["dataset", "id"], condition=OUTSIDE_BIN, name="scans_of_dataset"),
            models.Index(fields=["dataset", "deletion", "modality"], name="scans_by_modality"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["dataset", "fingerprint"], condition=OUTSIDE_BIN, name="same_pixels_are_one_scan"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("scan", args=[self.dataset.name, self.pk])

    @property
    def stem(self) -> str:
        """The name without its folders."""
        return self.name.rpartition("/")[2]


class Calibration(models.Model):
    """The files and settings that a scan was once read with, so that an observation's pixels never change."""

    scan = models.ForeignKey(Scan, models.CASCADE, related_name="calibrations")
    files = models.ForeignKey("FileSet", models.PROTECT, related_name="+")
    scan_settings = models.JSONField()
    band_set = models.ForeignKey("BandSet", models.PROTECT, related_name="+")
    units = models.CharField(max_length=16)

    def __str__(self) -> str:
        return f"calibration {self.pk}"


class References(Authored):
    """A white and a dark that several scans share."""

    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="references")
    name = models.TextField()
    files = models.ForeignKey("FileSet", models.PROTECT, related_name="+")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name
