"""Trains one model on its frozen training set."""

from inspection.models import Model
from mlmodels.training import train
from workers.bundles import finish_model
from workers.cases import with_sides
from workers.running_job import RunningJob


def run(job: RunningJob) -> None:
    row = Model.objects.select_related("name", "training_set").get(job=job.row)
    job.progress(0, "Gathering the labelled fruit")
    frozen = with_sides(row.training_set)
    model, report = train(frozen, row.method, row.options, job.progress)
    finish_model(job, row, model, report, frozen.cases)
