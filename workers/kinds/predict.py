"""Answers one prediction request."""

import io
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from django.db.models import QuerySet

from datasets.problems import InputError
from datasets.tables import read_spectra
from inspection import store
from inspection.errors import NotFound
from inspection.models import Prediction
from inspection.plain_writes import update
from inspection.prepared import Prepared
from inspection.services.file_sets import files_of
from inspection.services.prediction_inputs import kept_views
from inspection.services.predictions import forget_input
from workers.running_job import RunningJob
from workers.stored_scans import predict_stored
from workers.warm import loaded

_DELETED = "The model was deleted before it answered."


@Prepared
def _asked_by(job: int) -> QuerySet[Prediction]:
    rows = Prediction.objects.filter(job=job).select_related("model", "files")
    return rows.defer("model__manifest", "model__options")


def run(job: RunningJob) -> None:
    if (row := _asked_by.first(job.row.pk)) is None:
        raise NotFound(_DELETED)
    job.progress(0.1, "Predicting")
    packed = io.BytesIO()
    try:
        with zipfile.ZipFile(packed, "w") as pictures:
            answer = _answer(row, pictures, job.row.arguments)
    except InputError:
        forget_input(row)
        raise
    with ExitStack() as folders:
        draft = None
        if pictures.namelist():
            draft = store.draft_of(packed.getvalue(), folders.enter_context(store.scratch_folder()))
        with job.finishing():
            if not update(row, answer=answer, pictures_id=store.keep(draft).pk if draft else None):
                raise NotFound(_DELETED)
    forget_input(row)


def _answer(row: Prediction, pictures: zipfile.ZipFile, table_options: dict[str, Any]) -> dict[str, Any]:
    def save(name: str, content: bytes) -> str:
        pictures.writestr(name, content)
        return name

    model, explain = loaded(row.model.bundle_id), row.explain or None
    files = files_of(row.files) if row.files else {}
    codes: Sequence[str | None] | None = None
    if "table" in files:
        table = read_spectra(files["table"], **table_options)
        prediction, codes = (
            model.predict_spectra(table.spectra, table.wavelengths_nm, wavelengths=row.wavelengths),
            table.samples,
        )
    elif files:
        views = kept_views(row, files)
        if len(views) == 1:
            prediction = model.predict(views[0][1], explain=explain, wavelengths=row.wavelengths)
        else:
            prediction = model.predict_views(views, explain=explain, wavelengths=row.wavelengths)
    elif row.scan and row.scan.calibration:
        prediction, codes = predict_stored(model, row.scan, explain, wavelengths=row.wavelengths)
    else:
        raise NotFound(f"{row.input_name} was deleted before it was predicted.")
    return prediction.export(None if explain == "none" else save, codes)
