from django.db import models

from inspection.models.authored import Authored


class TableImport(Authored):
    """One sheet of labels or spectra, as uploaded."""

    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="imports")
    files = models.ForeignKey("FileSet", models.PROTECT, related_name="+")
    job = models.OneToOneField("Job", models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"import {self.pk}"
