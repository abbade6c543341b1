"""Trains one model on its frozen training set."""

from inspection import store
from inspection.models import Model
from inspection.services import checkpoints
from mlmodels.checkpoints import checkpoints_in
from mlmodels.training import train
from workers.bundles import finish_model
from workers.cases import with_sides
from workers.running_job import RunningJob


def run(job: RunningJob) -> None:
    row = Model.objects.select_related("name", "training_set").get(job=job.row)
    job.progress(0, "Gathering the labelled fruit")
    frozen = with_sides(row.training_set)
    with checkpoints_in(store.checkpoints_folder() / str(job.row.pk)):
        model, report = train(frozen, row.method, row.options, job.progress)
    finish_model(job, row, model, report, frozen.cases)
    checkpoints.remove_finished()  # the sweep sees to jobs that end in any other way
