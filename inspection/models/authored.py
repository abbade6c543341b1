from django.conf import settings
from django.db import models


class Authored(models.Model):
    """A row that remembers who made it, and when."""

    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True
