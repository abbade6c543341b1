"""Running a model over a whole dataset, and its table of answers."""

from collections.abc import Iterator

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from datasets.problems import InputError
from inspection.access import visible_datasets
from inspection.errors import Conflict
from inspection.models import Dataset, Model, Run, RunAnswer, Scan, Status
from inspection.models.among_few import among_few
from inspection.models.deletion import IN_BIN
from inspection.models.sample import binned_samples
from inspection.services import jobs
from inspection.services.exports import Sheet
from inspection.services.remembered import Listing
from inspection.services.training import require_finished, wait_for_scans


def visible_runs(user: User) -> QuerySet[Run]:
    """A run shows a model and a dataset, so it takes a member of both datasets."""
    mine = visible_datasets(user)
    return Run.objects.filter(model__name__dataset__in=mine, dataset__in=mine).select_related(
        "job", "dataset", "model__name", "model__training_set", "created_by"
    )


def run_model(*, model: Model, dataset: Dataset, user: User) -> Run:
    require_finished(model)
    wait_for_scans(dataset)
    if not dataset.observations.current().exists():
        raise InputError("no_fruit", f"{dataset} has no fruit yet. Upload scans or a table of spectra first.")
    with transaction.atomic():
        job = jobs.enqueue(kind="predict_dataset", dataset=dataset, user=user)
        return model.runs.create(dataset=dataset, job=job, created_by=user)


def _answers(run: Run) -> QuerySet[RunAnswer]:
    if run.job.status != Status.DONE or run.writer is None:
        raise Conflict("run_not_done", f"Run {run.pk} is {run.job.status}, so it has no table.")
    binned = among_few("sample", binned_samples()) | among_few("scan", Scan.everything.filter(IN_BIN))
    return run.answers.filter(writer=run.writer).exclude(binned).order_by("pk")


def answers_of(run: Run) -> Listing:
    return Listing(
        run.dataset, _answers(run), RunAnswer.objects.select_related("sample", "scan"), indexed=True
    )


def answers_sheet(run: Run) -> Sheet:
    target, classes = run.model.training_set.target, run.model.manifest.get("classes") or []
    answers = _answers(run).values_list(
        *("sample__code", "code", "scan__name", "position", "view", "timepoint", "value"),
        *("probabilities", "interval", "in_domain", "side"),
    )

    def rows() -> Iterator[list[object]]:
        for code, old_code, *where, value, chances, interval, in_domain, side in answers.iterator(2000):
            trust = [chances.get(name) for name in classes] if classes else interval or [None, None]
            yield [code or old_code, *where, value, *trust, "yes" if in_domain else "no", side]

    title = f"predicted {target['name']}" + (f" ({target['unit']})" if target.get("unit") else "")
    trust_titles = [f"chance of {name}" for name in classes] or ["90% low", "90% high"]
    where_titles = ["sample", "scan", "position", "view", "timepoint"]
    return [*where_titles, title, *trust_titles, "like the training fruit", "side in training"], rows()
