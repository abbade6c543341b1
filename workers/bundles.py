"""Stores finished models, and keeps the ones in use loaded."""

from collections.abc import Sequence
from functools import lru_cache

import mlmodels
from datasets.files import NamedFile
from inspection import store
from inspection.models import Model as ModelRow
from inspection.models import ModelName
from mlmodels.cases import Case
from mlmodels.model import Model
from mlmodels.report import Report
from workers.reports import write_report
from workers.running_job import RunningJob

_WARM_MODELS = 8


def finish_model(job: RunningJob, row: ModelRow, model: Model, report: Report, cases: Sequence[Case]) -> None:
    with store.scratch_folder() as folder:
        job.progress(1, "Exporting and checking the ONNX file")
        report.warnings += model.save(folder / "bundle", name=row.ref, cases=cases)
        bundle = store.hashed(NamedFile("bundle", folder / "bundle"))
        written = write_report(report, folder)
        with job.finishing():
            row.bundle, row.report = store.keep(bundle), store.keep(written)
            row.manifest = model.manifest.model_dump(mode="json", exclude={"architecture"}) | {
                "name": row.ref
            }
            row.save(update_fields=["bundle", "report", "manifest"])
            if row.comparison_id is None and row.corrects_id is None:
                go_live_if_first(row)


def go_live_if_first(row: ModelRow) -> None:
    ModelName.objects.filter(pk=row.name_id, live__isnull=True).update(live=row)


@lru_cache(maxsize=_WARM_MODELS)
def loaded(bundle_sha256: str) -> Model:
    return mlmodels.load(store.path_of(bundle_sha256))
