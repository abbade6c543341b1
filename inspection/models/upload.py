import uuid

from django.db import models

from inspection.models.authored import Authored


class Upload(Authored):
    """One file sent in pieces. How much has arrived is the size of its partial file."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=1000)
    size = models.PositiveBigIntegerField()
    file = models.ForeignKey("StoredFile", models.PROTECT, null=True, related_name="+")  # once whole
    used = models.BooleanField(default=False)  # a call has named it
    touched_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name
