"""What a training keeps while it is under way: its checkpoints, and its curves so far."""

from shutil import rmtree
from typing import Any

from inspection import store
from inspection.models import Job, Model, Status
from inspection.models.job import UNFINISHED
from mlmodels.checkpoints import Checkpoints


def live_curves(model: Model) -> dict[str, Any] | None:
    if model.job.status != Status.RUNNING:
        return None
    return Checkpoints(store.checkpoints_folder() / str(model.job_id)).shown()


def remove_finished() -> None:
    """However a job ended, and even if it was deleted."""
    for folder in store.checkpoints_folder().iterdir():
        if folder.name.isdecimal() and not Job.objects.filter(pk=folder.name, status__in=UNFINISHED).exists():
            rmtree(folder, ignore_errors=True)
