from django.conf import settings
from django.db import models
from django.urls import reverse

from inspection.models.authored import Authored


class TableImport(Authored):
    """One sheet of labels or spectra. What it wrote counts only while it is `applied`."""

    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="imports")
    kind = models.CharField(max_length=8, choices=[("labels", "labels"), ("spectra", "spectra")])
    name = models.TextField()
    files = models.ForeignKey("FileSet", models.PROTECT, related_name="+")
    options = models.JSONField(default=dict)
    dry_run = models.BooleanField(default=False)
    job = models.OneToOneField("Job", models.PROTECT, related_name="+")
    report = models.JSONField(default=dict)
    restated = models.JSONField(default=dict)  # ids of the earlier rows that it holds too, and did not write
    replaced = models.JSONField(default=list)  # ids of the observations that it corrected, and retired
    writer = models.UUIDField(null=True)  # the attempt that may write, so that one given up on cannot
    applied = models.BooleanField(default=False)
    undone_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    undone_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(applied=False) | models.Q(dry_run=False, undone_at__isnull=True),
                name="applied_import_is_real",
            )
        ]

    def __str__(self) -> str:
        return f"import {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.dataset.name, self.pk])


def unapplied_imports() -> models.QuerySet[TableImport]:
    """Those that may have written rows which do not count: unfinished, failed or undone."""
    return TableImport.objects.filter(applied=False, dry_run=False)
