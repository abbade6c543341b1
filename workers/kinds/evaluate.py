"""Scores a finished model on the frozen fruit of an evaluation."""

from inspection import store
from inspection.models import Evaluation
from mlmodels.evaluation import evaluate
from workers.cases import cases_of
from workers.reports import write_report
from workers.running_job import RunningJob
from workers.warm import loaded


def run(job: RunningJob) -> None:
    row = Evaluation.objects.select_related("model", "training_set").get(job=job.row)
    job.progress(0, "Gathering the labelled fruit")
    report = evaluate(loaded(row.model.bundle_id), cases_of(row.training_set), job.progress)
    with store.scratch_folder() as folder:
        written = write_report(report, folder)
        with job.finishing():
            row.report, row.metrics = store.keep(written), report.metrics.model_dump(mode="json")
            row.save(update_fields=["report", "metrics"])
