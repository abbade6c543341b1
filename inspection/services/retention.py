"""Lets go of old prediction inputs, if the operator asks for that. Answers and heat maps stay."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from inspection.models import Prediction


def forget_old_inputs() -> None:
    """The next freeing removes their files, unless a scan has the same."""
    if (days := settings.BRIXEL_KEEP_INPUTS_DAYS) is not None:
        old = Prediction._base_manager.filter(job__finished_at__lt=timezone.now() - timedelta(days=days))
        old.filter(files__isnull=False).update(files=None, keep_input=False)  # or `was_sent` would deny it
