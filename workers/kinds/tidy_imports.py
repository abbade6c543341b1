"""Removes what an undone import wrote. It is already hidden."""

from inspection.services.imports import tidy
from workers.running_job import RunningJob


def run(job: RunningJob) -> None:
    tidy(job.row.dataset, lambda: job.progress(0, "Removing undone rows"))
    with job.finishing():
        pass
