"""Asking a model for its answer, and reading the pictures that came with it."""

import zipfile
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from datasets.problems import InputError
from datasets.tables import is_table
from inspection import store
from inspection.errors import Conflict, NotFound
from inspection.models import Model, Prediction, Scan
from inspection.models.job import UNFINISHED
from inspection.plain_writes import insert
from inspection.services import disk, jobs
from inspection.services.file_sets import FilesByRole, hashed_files, keep_files, remove_files
from inspection.services.intake import Sent, unpacked
from inspection.services.learners import Learner
from inspection.services.prediction_inputs import Photos, as_stored, sent_views
from inspection.services.training import require_finished
from mlmodels.deciding_bands import no_deciding_bands
from mlmodels.registry import method_named

_Input = tuple[str, list[dict[str, Any]], FilesByRole]  # its name, its captures and its files
_INPUT_NOT_KEPT = {
    "code": "input_not_kept",
    "detail": "The server's disk is low, so the input was not kept. Keep your own copy if you need it.",
}


def predict(
    *,
    model: Model,
    sent: Sent,
    user: User,
    scan: Scan | None = None,
    photos: Photos | None = None,
    views: Sequence[str] = (),
    explain: str = "",
    wavelengths: bool = False,
    keep_input: bool = True,
    table_options: Mapping[str, object] | None = None,
) -> Prediction:
    require_finished(model)
    method_named(model.method).choose_heatmap(explain or None)
    if wavelengths and not names_wavelengths(model):
        raise no_deciding_bands(method_named(model.method))
    with unpacked(sent) as opened:
        if scan:
            name, captures, files = _stored_input(scan, opened, photos or {})
        else:
            name, captures, files = _sent_input(model, opened, photos or {}, views)
        disk_is_low = keep_input and bool(files) and disk.is_low()
        with transaction.atomic():
            prediction = Prediction(
                model=model,
                input_name=name,
                captures=captures,
                files=keep_files(files) if files else None,
                scan=scan,
                explain=explain,
                wavelengths=wavelengths,
                keep_input=(keep_input and not disk_is_low) or not files,
                disk_was_low=disk_is_low,
                job=jobs.enqueue(
                    kind="predict", dataset=model.name.dataset, user=user, **(table_options or {})
                ),
                created_by=user,
            )
            return insert(prediction)


def names_wavelengths(model: Model) -> bool:
    """Whether its answers can say which wavelengths decided them."""
    return Learner.named(model.method, model.options).takes in ("spectra", "crops")


def _stored_input(scan: Scan, sent: Sent, photos: Photos) -> _Input:
    if sent.files or sent.has_references or any(photos.values()):
        raise InputError("ambiguous_files", "Send either files, or the id of a stored scan.")
    if scan.calibration_id is None:
        raise Conflict("scan_not_ready", f"{scan.name} has not been read yet. Wait until its status is done.")
    return scan.name, [], {}


def _sent_input(model: Model, sent: Sent, photos: Photos, names: Sequence[str]) -> _Input:
    if sent.files and is_table([file.name for file in sent.files]):
        return sent.files[0].name, [], {"table": hashed_files(sent.files)}
    views = sent_views(model, sent, photos, names)
    more = f" and {len(views) - 1} more" if len(views) > 1 else ""
    return views[0][1].name + more, *as_stored(views)


def was_sent(prediction: Prediction) -> bool:
    """Whether its input came with the request. A stored scan did not, even one that is erased since."""
    return prediction.scan_id is None and bool(prediction.files_id or not prediction.keep_input)


def answer_of(prediction: Prediction, address: Callable[[str], str]) -> dict[str, Any]:
    """The stored answer, with `address(file name)` for each of its pictures."""
    answer = prediction.answer or {"overlay": None, "warnings": [], "results": []}
    if prediction.disk_was_low:
        answer = answer | {"warnings": [*answer["warnings"], _INPUT_NOT_KEPT]}
    results = [
        result
        | {
            "heatmaps": [
                one | {key: address(one[key]) for key in ("image", "values", "class_map") if key in one}
                for one in result["heatmaps"]
            ]
        }
        for result in answer["results"]
    ]
    return answer | {"overlay": answer["overlay"] and address(answer["overlay"]), "results": results}


def picture_of(prediction: Prediction, name: str) -> bytes:
    if prediction.pictures_id:
        with zipfile.ZipFile(store.path_of(prediction.pictures_id)) as pictures:
            if name in pictures.namelist():
                return pictures.read(name)
    raise NotFound(f"Prediction {prediction.pk} has no file {name!r}.")


def forget_input(prediction: Prediction) -> None:
    """Removes an input that was not to be kept."""
    if prediction.keep_input or not prediction.files:
        return
    if Prediction.objects.filter(pk=prediction.pk, files__isnull=False).update(files=None):
        remove_files(prediction.files)


def forget_leftover_inputs() -> None:
    """Of predictions that were cancelled, or whose worker died."""
    held = Prediction.objects.filter(keep_input=False, files__isnull=False).select_related("files")
    for prediction in held.exclude(job__status__in=UNFINISHED):
        forget_input(prediction)
