"""Adding, changing and removing scans. A worker then reads each one (workers/kinds/ingest.py)."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from datasets.problems import InputError
from datasets.scan_settings import ScanSettings
from datasets.scans import describe_scan
from datasets.segmentation import fruit_from_polygon
from inspection.errors import Conflict
from inspection.models import Dataset, Observation, Sample, Scan, Status
from inspection.services import jobs, truth
from inspection.services.class_folders import required_class_folder
from inspection.services.datasets import lock
from inspection.services.file_sets import (
    FilesByRole,
    capture_of,
    files_of,
    keep_files,
    remove_files,
    roles_of,
)
from inspection.services.intake import Sent, unpacked
from inspection.services.naming import Naming, naming_of
from inspection.services.observations import lock_scan, require_room


def add_scan(
    *, dataset: Dataset, sent: Sent, naming: Naming, user: User, folder_attribute: str = ""
) -> tuple[Scan, bool]:
    """Also says whether the scan is new: the same pixels again are the same scan. The folder in its name
    is its value of `folder_attribute`."""
    with unpacked(sent) as opened:
        capture = opened.capture()
        settings = dataset.parsed_scan_settings()
        shape = describe_scan(capture, settings, quickly=True)
        if shape.modality != "cube":  # kept, since a later pattern need not fit this name
            naming = replace(
                naming, modality=sent.modality or naming.with_name(dataset, capture.name).modality
            )
        if folder_attribute:
            folder = required_class_folder(capture.name, settings.name_pattern)
            naming = replace(naming, attributes={folder_attribute: folder} | naming.attributes)
        truth.check_values(dataset=dataset, values=naming.with_name(dataset, capture.name).attributes)
        files = roles_of(capture)
        size = {
            "height": shape.height,
            "width": shape.width,
            "bands": shape.bands,
            "modality": shape.modality,
        }
        with transaction.atomic():
            lock(dataset)
            if scan := dataset.scans.filter(fingerprint=fingerprint_of(files)).first():
                return _sent_again(scan, capture.name, files, size, naming, user), False
            job = jobs.enqueue(kind="ingest", dataset=dataset, user=user)
            scan = dataset.scans.create(
                name=capture.name,
                fingerprint=fingerprint_of(files),
                files=keep_files(files),
                naming=asdict(naming),
                job=job,
                created_by=user,
                **size,
            )
            job.arguments = {"scan": scan.pk, "segment": True}
            job.save(update_fields=["arguments"])
    return scan, True


def fingerprint_of(files: FilesByRole) -> str:
    hashes = sorted(file.sha256 for file in files["scan"] if not file.name.lower().endswith(".hdr"))
    return hashlib.sha256("".join(hashes).encode()).hexdigest()


def _sent_again(
    scan: Scan, name: str, files: FilesByRole, size: Mapping[str, object], naming: Naming, user: User
) -> Scan:
    """A repeat may bring references, a mended header or the right codes, but never other fruit."""
    before = naming_of(scan)
    merged = before.updated(naming)
    is_open = not scan.named_by and scan.job.finished
    renames = merged.samples != before.samples and not is_open
    moves = (merged.view, merged.timepoint) != (before.view, before.timepoint) and not is_open
    is_renamed = name.rpartition("/")[2] != scan.stem or (
        name != scan.name and _changes_class(scan, name, naming)
    )
    if renames or moves or (is_renamed and not naming.samples):
        raise Conflict(
            "duplicate_scan",
            f"{name} holds the same pixels as scan {scan.pk} ({scan.name}), so it cannot show other fruit or "
            "another view. If that scan is named wrongly, change it there.",
        )
    kept = files_of(scan.files)
    mended = {**kept, **files}
    has_new_files = _hashes(mended) != _hashes(kept)
    if has_new_files:
        _replace_files(scan, mended)
        Scan.objects.filter(pk=scan.pk).update(**size)
    if has_new_files or merged != before or scan.job.status in (Status.FAILED, Status.CANCELLED):
        _rename(scan, merged, user)
        read_again(scan, user, segment=has_new_files or merged.modality != before.modality)
    return scan


def _changes_class(scan: Scan, name: str, naming: Naming) -> bool:
    """One photo in two class folders cannot be right in both."""
    old, new = naming_of(scan).with_name(scan.dataset, scan.name), naming.with_name(scan.dataset, name)
    folders = name.split("/")[:-1]
    return any(
        old.attributes.get(key, value) != value for key, value in new.attributes.items() if value in folders
    )


def _hashes(files: FilesByRole) -> set[tuple[str, str]]:
    return {(role, file.sha256) for role, group in files.items() if role != "extras" for file in group}


def _replace_files(scan: Scan, files: FilesByRole) -> None:
    replaced, scan.files = scan.files, keep_files(files)
    scan.save(update_fields=["files"])
    if not scan.calibrations.filter(files=replaced).exists() and scan.job.finished:
        transaction.on_commit(lambda: remove_files(replaced), robust=True)


def _rename(scan: Scan, naming: Naming, user: User) -> None:
    """What a person says later outranks what was said before, and the worker applies it."""
    before = naming_of(scan)
    if naming.samples != before.samples:
        scan.named_by = ""
    scan.naming = asdict(naming)
    scan.save(update_fields=["naming", "named_by"])
    if changed := {
        key: value for key, value in naming.attributes.items() if before.attributes.get(key) != value
    }:
        placed = naming.with_name(scan.dataset, scan.name)
        samples = Sample.objects.filter(pk__in=scan.observations.current().values("sample"))
        truth.record_labels(
            samples=samples, values=changed, view=placed.view, timepoint=placed.timepoint, user=user
        )


def read_again(scan: Scan, user: User, **arguments: object) -> Scan:
    scan.job = jobs.enqueue(kind="ingest", dataset=scan.dataset, user=user, scan=scan.pk, **arguments)
    scan.save(update_fields=["job"])
    return scan


def change_scan(*, scan: Scan, sent: Sent, naming: Naming, user: User, cleared: Collection[str] = ()) -> Scan:
    """Attaches references, or corrects the naming. `cleared` may take away "view" and "timepoint"."""
    truth.check_values(dataset=scan.dataset, values=naming.attributes)
    with unpacked(sent) as opened:
        capture = capture_of(scan.name, files_of(scan.files), sent.modality)
        if sent.modality:
            describe_scan(capture, scan.dataset.parsed_scan_settings(), quickly=True)  # refuses a wrong one
            naming = replace(naming, modality=sent.modality)
        files = roles_of(opened.served(capture))
        with transaction.atomic():
            lock_scan(scan)
            if sent.has_references:
                _replace_files(scan, files)
            if naming.samples:
                scan.named_by = ""
            blanks: dict[str, Any] = dict.fromkeys(cleared, "")
            Scan.objects.filter(pk=scan.pk).update(**blanks)
            _rename(scan, replace(naming_of(scan).updated(naming), **blanks), user)
            return read_again(
                scan, user, segment=sent.has_references or sent.modality not in (None, scan.modality)
            )


@transaction.atomic
def segment_again(*, scan: Scan, user: User) -> Scan:
    """With the dataset's present settings. Names follow their fruit, and drawn outlines stay."""
    lock_scan(scan)
    return read_again(scan, user, segment=True)


def segment_all(*, scans: QuerySet[Scan], sent: Sent, user: User) -> int:
    """With references in `sent`, each scan first gets them."""
    listed = list(scans.select_related("dataset"))
    for scan in listed:
        if sent.has_references:
            change_scan(scan=scan, sent=sent, naming=Naming(), user=user)
        else:
            segment_again(scan=scan, user=user)
    return len(listed)


@transaction.atomic
def draw_fruit(
    *, scan: Scan, polygon: Sequence[Sequence[float]], replaces: Observation | None, user: User
) -> Scan:
    """Adds a fruit that was missed, or gives one a new outline under the same name."""
    lock_scan(scan)
    drawn, replaced = (
        fruit_from_polygon(0, polygon, scan.height, scan.width),
        replaces.pk if replaces else None,
    )
    current = list(scan.observations.current())
    if len(current) != 1 or not _shows_one_fruit(scan):  # else any outline redraws that one
        require_room(drawn, current, replaced)
    return read_again(scan, user, polygon=polygon, replaces=replaced)


def _shows_one_fruit(scan: Scan) -> bool:
    settings = ScanSettings.model_validate(scan.calibration.scan_settings if scan.calibration else {})
    return scan.modality != "cube" and not settings.photos_show_trays


@transaction.atomic
def discard_fruit(*, observation: Observation, user: User) -> None:
    """Its sample keeps its labels, and models keep what they were trained on."""
    if observation.scan is None:
        raise InputError("not_a_fruit", "This is a row of a table. Exclude it, or undo its import.")
    lock_scan(observation.scan)
    Observation.objects.filter(pk=observation.pk).update(retired=True, discarded=True)
    read_again(observation.scan, user)
