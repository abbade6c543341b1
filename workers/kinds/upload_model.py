"""Makes a bundle of this server's own from an uploaded one's manifest and weights. The rest is dropped."""

from datasets.problems import InputError
from inspection import store
from inspection.models import Model as ModelRow
from mlmodels.model import Model
from workers.bundles import finish_model
from workers.running_job import RunningJob


def run(job: RunningJob) -> None:
    row = ModelRow.everything.select_related("name").get(job=job.row)
    job.progress(0.1, "Reading the weights")
    if (upload := row.upload_id) is None:
        raise InputError("bad_bundle", "The bundle was refused. Download it again, and upload that.")
    try:
        model = Model.load(store.path_of(upload), called=job.row.arguments["file_name"])
    except InputError:
        ModelRow.everything.filter(pk=row.pk).update(upload=None)
        raise
    row.upload = None
    finish_model(job, row, model, None, ())
