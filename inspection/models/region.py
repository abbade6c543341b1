import zlib
from dataclasses import asdict
from typing import Any

import numpy as np
from django.db import models
from numpy.typing import NDArray

from datasets.fruit import Box
from datasets.regions.area import Area
from inspection.models.authored import Authored


def packed(area: Area) -> dict[str, Any]:
    """The fields of a region that hold its pixels."""
    mask = zlib.compress(np.packbits(area.mask).tobytes())
    return {"box": asdict(area.box), "mask": mask, "pixels": area.pixels}


class RegionEdit(Authored):
    """One upload, stroke or deletion among a scan's regions: what an undo takes back."""

    scan = models.ForeignKey("Scan", models.CASCADE, related_name="region_edits")
    files = models.ForeignKey("FileSet", models.PROTECT, null=True, related_name="+")  # as uploaded
    undone = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"region edit {self.pk}"


class RegionQuerySet(models.QuerySet["Region"]):
    def current(self) -> "RegionQuerySet":
        return self.filter(retired=False, scan__deletion=None)

    def listed(self) -> "RegionQuerySet":
        return self.current().select_related("attribute", "created_by").defer("mask")


class Region(Authored):
    """Pixels of a scan marked with a class.

    Its pixels and class never change, since models keep the ids of those they learned from. Erasing or
    painting over retires it and makes a new one of the rest, so an attribute's current regions never overlap.
    """

    scan = models.ForeignKey("Scan", models.CASCADE, related_name="regions")
    attribute = models.ForeignKey("Attribute", models.RESTRICT, related_name="regions")
    value = models.TextField()  # the class, spelled as the attribute's labels spell it
    box = models.JSONField()
    mask = models.BinaryField()  # the box's pixels, one bit each, deflated
    pixels = models.PositiveIntegerField()
    file_name = models.TextField(blank=True)  # of the upload that its pixels came from; blank if drawn
    retired = models.BooleanField(default=False)
    made_in = models.ForeignKey(RegionEdit, models.CASCADE, related_name="made")
    retired_in = models.ForeignKey(RegionEdit, models.SET_NULL, null=True, related_name="retired")

    objects = RegionQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["attribute", "value", "retired", "scan"], name="classes_of_regions")]

    def __str__(self) -> str:
        return f"region {self.pk}"

    def at(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> NDArray[np.bool_]:
        """The mask at these places in the box, without unpacking the rest."""
        bits, places = np.frombuffer(zlib.decompress(self.mask), np.uint8), rows * self.box["width"] + columns
        return (bits[places >> 3] >> (7 - (places & 7)) & 1).astype(bool)

    def area(self) -> Area:
        box = Box(**self.box)
        bits = np.unpackbits(
            np.frombuffer(zlib.decompress(self.mask), np.uint8), count=box.height * box.width
        )
        return Area(box, bits.reshape(box.height, box.width).view(bool))
