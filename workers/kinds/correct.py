"""Fits a slope and a bias to some fruit, tests them on the others, and stores the result as a version."""

from inspection.models import Model
from mlmodels.chemometrics.rows import part
from mlmodels.correction import correct
from mlmodels.evaluation import evaluate
from workers.bundles import finish_model
from workers.cases import with_sides
from workers.running_job import RunningJob
from workers.warm import loaded


def run(job: RunningJob) -> None:
    row = Model.objects.select_related("name", "training_set", "corrects").get(job=job.row)
    assert row.corrects is not None
    job.progress(0, "Gathering the labelled fruit")
    frozen = with_sides(row.training_set)
    fitted = [case for case in frozen.cases if frozen.sides[case.sample] != "test"]
    tested = [case for case in frozen.cases if frozen.sides[case.sample] == "test"]
    original = loaded(row.corrects.bundle_id)
    model, report = correct(original, fitted, part(job.progress, 0, 1 / 3 if tested else 1))
    if tested:
        before = evaluate(original, tested, part(job.progress, 1 / 3, 2 / 3))
        report = report.with_test(evaluate(model, tested, part(job.progress, 2 / 3, 1)))
        report.findings["rmse_uncorrected"] = before.metrics.rmsep
    finish_model(job, row, model.amended(metrics=report.metrics), report, frozen.cases)
