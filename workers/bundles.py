"""Stores finished models."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

from django.db import transaction

from datasets.files import NamedFile
from inspection import store
from inspection.broker.app import wake
from inspection.models import Model as ModelRow
from inspection.models import ModelName
from mlmodels.cases import Case
from mlmodels.model import Model
from mlmodels.report import Report
from workers.reports import write_report
from workers.running_job import RunningJob


def finish_model(
    job: RunningJob, row: ModelRow, model: Model, report: Report | None, cases: Sequence[Case]
) -> None:
    """An uploaded model has no report and no cases."""
    with store.scratch_folder() as folder:
        job.progress(0.99, "Exporting and checking the ONNX file")
        warnings = model.save(folder / "bundle", name=row.ref, cases=cases)
        bundle = store.hashed(NamedFile("bundle", folder / "bundle"))
        row.manifest = model.manifest.model_dump(mode="json", exclude={"architecture"}) | {"name": row.ref}
        if report:
            report.warnings += warnings
        else:
            row.manifest["warnings"] = list(map(asdict, warnings))
        written = write_report(report, folder) if report else None
        with job.finishing():
            row.bundle, row.report = store.keep(bundle), store.keep(written) if written else None
            row.save(update_fields=["bundle", "report", "manifest", "upload"])
            if row.comparison_id is None and row.corrects_id is None:
                go_live_if_first(row)


def go_live_if_first(row: ModelRow) -> None:
    if ModelName.objects.filter(pk=row.name_id, live__isnull=True).update(live=row):
        transaction.on_commit(partial(wake, "predict"))  # to load it before its first request
