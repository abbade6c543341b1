import hashlib
import json
from functools import cached_property
from typing import Any

import numpy as np
from django.db import models
from numpy.typing import NDArray

from datasets.fruit import Box, Fruit
from inspection.models.among_few import among_few
from inspection.models.dataset import Dataset
from inspection.models.deletion import bin_index, deletion_field
from inspection.models.table_import import TableImport, unapplied_imports
from inspection.models.training_set import TrainingCase

_SCANNED = models.Q(scan__isnull=False, sample__isnull=False, retired=False)
_PLACE = {"sample", "sample_id", "view", "timepoint"}  # which decide the label that applies


class BandSet(models.Model):
    """A camera's or a table's bands, stored once for all the spectra that share them."""

    digest = models.CharField(max_length=64, unique=True)
    count = models.PositiveIntegerField()
    wavelengths_nm = models.JSONField(null=True)

    def __str__(self) -> str:
        if self.wavelengths_nm is None:
            return f"{self.count} bands, no wavelengths"
        return f"{self.count} bands, {self.wavelengths_nm[0]:.0f}–{self.wavelengths_nm[-1]:.0f} nm"

    @classmethod
    def of(cls, count: int, wavelengths_nm: NDArray[np.float64] | None) -> "BandSet":
        listed = None if wavelengths_nm is None else wavelengths_nm.tolist()
        digest = hashlib.sha256(json.dumps([count, listed]).encode()).hexdigest()
        return cls.objects.get_or_create(digest=digest, defaults={"count": count, "wavelengths_nm": listed})[
            0
        ]

    @cached_property
    def array(self) -> NDArray[np.float64] | None:
        return None if self.wavelengths_nm is None else np.array(self.wavelengths_nm, dtype=np.float64)


class ObservationQuerySet(models.QuerySet["Observation"]):
    def current(self) -> "ObservationQuerySet":
        return self.filter(retired=False).exclude(among_few("source", unapplied_imports()))

    def spectra_of(self, dataset: Dataset) -> "ObservationQuerySet":
        """Of named fruit, without photos and X-rays, whose `spectrum` is only their mean colour."""
        pictures = dataset.scans.filter(modality__in=("rgb", "xray"))
        named = self.current().filter(dataset=dataset, sample__isnull=False)
        return named.exclude(among_few("scan", pictures))

    def outside_bin(self) -> "ObservationQuerySet":
        """Retired ones too, which models' reports still point to."""
        return self.filter(scan__deletion=None, sample__deletion=None)

    def update(self, **fields: Any) -> int:
        if _PLACE & set(fields):
            self.note_moved()
        return super().update(**fields)

    def note_moved(self) -> None:
        """Other labels may now apply to these than when a model learned them."""
        TrainingCase.objects.filter(observation__in=self.values("pk")).update(moved=True)


class Observation(models.Model):
    """One fruit in one scan, or one row of a spectra table. Its pixels and spectrum never change."""

    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="observations")
    sample = models.ForeignKey("Sample", models.RESTRICT, null=True, related_name="observations")
    code_guessed = models.BooleanField(default=False)  # from a file name, and not confirmed since
    view = models.CharField(max_length=64, blank=True)
    timepoint = models.CharField(max_length=64, blank=True)
    position = models.PositiveIntegerField()
    band_set = models.ForeignKey(BandSet, models.PROTECT, related_name="+")
    spectrum = models.BinaryField()  # little-endian float32
    retired = models.BooleanField(default=False)  # replaced or discarded, but models may have used it
    excluded = models.TextField(blank=True, default="")  # why it is kept out of training
    source = models.ForeignKey(TableImport, models.CASCADE, null=True, related_name="observations")

    scan = models.ForeignKey("Scan", models.CASCADE, null=True, related_name="observations")
    calibration = models.ForeignKey("Calibration", models.CASCADE, null=True, related_name="+")
    box = models.JSONField(null=True)
    mask = models.BinaryField(null=True)  # the box's pixels, one bit each
    drawn = models.BooleanField(default=False)  # by a person, so segmenting again keeps the outline
    discarded = models.BooleanField(default=False)  # by a person, so segmenting again does not bring it back
    deletion = deletion_field()  # retired it with its scan or sample, and brings it back

    objects = ObservationQuerySet.as_manager()

    class Meta:
        indexes = [
            bin_index("observations"),
            # Lists in this order, and counts without reading any spectrum.
            models.Index(
                fields=["dataset", "scan", "position", "id", "source", "sample", "retired"],
                condition=models.Q(retired=False),
                name="fruit_of_dataset",
            ),
            models.Index(
                fields=["dataset", "sample", "source", "scan", "retired"],
                condition=models.Q(retired=False),
                name="fruit_by_sample",
            ),
            models.Index(
                fields=["dataset", "sample", "timepoint", "view", "scan", "source", "retired"],
                condition=_SCANNED,
                name="scanned_by_sample",
            ),
            models.Index(
                fields=["dataset", "view", "scan", "sample", "source", "retired"],
                condition=_SCANNED,
                name="scanned_by_view",
            ),
            models.Index(fields=["dataset"], condition=~models.Q(excluded=""), name="excluded_fruit"),
            models.Index(fields=["dataset", "band_set"], name="bands_of_dataset"),
            models.Index(
                fields=["dataset", "code_guessed"],
                condition=models.Q(code_guessed=True),
                name="guessed_codes",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["scan", "position"], condition=models.Q(retired=False), name="one_fruit_per_position"
            ),
            models.CheckConstraint(
                condition=models.Q(scan__isnull=True)
                | models.Q(calibration__isnull=False, box__isnull=False, mask__isnull=False),
                name="scanned_fruit_has_pixels",
            ),
            models.CheckConstraint(
                condition=~models.Q(discarded=True, retired=False), name="discarded_fruit_is_retired"
            ),
        ]

    def __str__(self) -> str:
        return f"observation {self.pk}"

    def save(self, *args: Any, **options: Any) -> None:
        if self.pk and _PLACE.intersection(options.get("update_fields") or _PLACE):
            stored = Observation.objects.filter(pk=self.pk)
            stored.exclude(sample=self.sample_id, view=self.view, timepoint=self.timepoint).note_moved()
        super().save(*args, **options)

    def mean_spectrum(self) -> NDArray[np.float32]:
        return np.frombuffer(self.spectrum, dtype="<f4")

    def fruit(self) -> Fruit:
        assert self.box is not None
        assert self.mask is not None
        box = Box(**self.box)
        bits = np.unpackbits(np.frombuffer(self.mask, dtype=np.uint8), count=box.height * box.width)
        return Fruit(self.position, box, bits.reshape(box.height, box.width).astype(bool))
