"""Correcting a predicted answer, which adds the fruit and its true label to a dataset."""

from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from datasets.captures import Capture
from datasets.problems import InputError
from inspection.errors import Conflict, NotFound
from inspection.models import Amendment, Attribute, Dataset, Prediction, Scan
from inspection.services import jobs
from inspection.services.attributes import attribute_named, create_attribute, readings_of
from inspection.services.datasets import lock
from inspection.services.file_sets import files_of, roles_of
from inspection.services.intake import Sent
from inspection.services.naming import Naming, clean_code
from inspection.services.prediction_inputs import kept_views
from inspection.services.scans import add_scan, fingerprint_of


@dataclass(frozen=True)
class _Kept(Sent):
    """Files whose roles the prediction has already worked out."""

    kept: Capture | None = None

    def capture(self) -> Capture:
        assert self.kept is not None
        return self.kept


def usual_dataset(prediction: Prediction) -> Dataset:
    return prediction.scan.dataset if prediction.scan else prediction.model.name.dataset


def result_at(prediction: Prediction, position: int) -> dict[str, Any]:
    results: list[dict[str, Any]] = (prediction.answer or {}).get("results", [])
    if result := next((one for one in results if one["position"] == position), None):
        return result
    raise InputError("unknown_position", f"Prediction {prediction.pk} has no answer at position {position}.")


@transaction.atomic
def amend(
    *, prediction: Prediction, position: int, value: object, dataset: Dataset, user: User, code: str = ""
) -> Amendment:
    """A `code` that the dataset has already says that this is the same fruit."""
    result_at(prediction, position)
    lock(dataset)
    readings = readings_of(attribute := target_in(dataset, prediction), [value], {})
    if not readings:
        raise InputError("invalid_label", f"Give the fruit's true {attribute}.")
    scans = [scan.pk for scan in _scans_in(dataset, prediction, user)]
    return prediction.amendments.create(
        position=position,
        value=readings[0],
        code=clean_code(code),
        dataset=dataset,
        job=jobs.enqueue(kind="amend", dataset=dataset, user=user, scans=scans),
        created_by=user,
    )


def target_in(dataset: Dataset, prediction: Prediction) -> Attribute:
    if (own := prediction.model.name.target).dataset_id == dataset.pk:
        return own
    found = attribute_named(dataset, own.name)
    if found and (found.kind != own.kind or (own.unit and found.unit and own.unit != found.unit)):
        raise Conflict(
            "target_differs", f"{dataset} records {found.title} in another way than the model's own dataset."
        )
    return found or create_attribute(dataset=dataset, name=own.name, kind=own.kind, unit=own.unit)


def _scans_in(dataset: Dataset, prediction: Prediction, user: User) -> list[Scan]:
    if scan := prediction.scan:
        if scan.deletion_id:
            raise NotFound(f"{scan.name} is in the bin. Restore it first.")
        if scan.dataset != dataset:
            raise InputError("scan_elsewhere", "A stored scan is corrected in the dataset that holds it.")
        return [scan]
    if prediction.files is None or not prediction.keep_input:  # the worker may be removing it just now
        raise Conflict("input_not_kept", "This prediction's input was not kept. Upload it to the dataset.")
    if "table" in files_of(prediction.files):
        return []
    return [
        dataset.scans.filter(fingerprint=fingerprint_of(roles_of(capture))).first()
        or add_scan(
            dataset=dataset,
            sent=_Kept(modality=capture.modality, kept=capture),
            naming=Naming(view=view),
            user=user,
        )[0]
        for view, capture in kept_views(prediction)
    ]
