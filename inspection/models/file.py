from django.db import models


class StoredFile(models.Model):
    """Bytes in the store, once for each content. Rows that need them protect this one."""

    sha256 = models.CharField(max_length=64, primary_key=True)
    size = models.BigIntegerField()

    def __str__(self) -> str:
        return self.sha256


class FileSet(models.Model):
    """Files that belong together, under the names their owner gave them. It never changes."""

    def __str__(self) -> str:
        return f"file set {self.pk}"


class FileEntry(models.Model):
    file_set = models.ForeignKey(FileSet, models.CASCADE, related_name="entries")
    role = models.CharField(max_length=16)  # the field of a Capture that holds it, or "table"
    name = models.TextField()
    file = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name
