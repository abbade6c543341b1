"""Imports a table of labels or spectra, or only says what that would do."""

from inspection.models import Label, Observation, Sample, TableImport
from inspection.services import import_writing
from inspection.services.import_reading import prepare
from inspection.services.imports import discard, tidy
from inspection.services.planner import note_growth
from workers.running_job import Cancelled, RunningJob


def run(job: RunningJob) -> None:
    row = TableImport.objects.select_related("dataset", "files").get(job=job.row)
    tidy(row.dataset, lambda: job.progress(0, "Clearing earlier imports"))
    plan = prepare(row, job.progress)
    try:
        if not row.dry_run:
            import_writing.write(row, plan, job.progress)
            note_growth(len(plan.codes), Sample, Observation, Label)
        with job.finishing():
            if not row.dry_run:
                import_writing.apply(row, plan)
    except Cancelled:
        if import_writing.is_writer(row):
            discard(row)
        raise
