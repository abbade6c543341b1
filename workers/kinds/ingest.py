"""Reads a scan: calibrates it, finds and checks its fruit, and draws its pictures."""

import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from django.db.models import QuerySet
from PIL import Image

from datasets.checks import survey
from datasets.fruit import Fruit
from datasets.pictures import numbered_overlay
from datasets.scan_settings import ScanSettings
from datasets.scans import Scan as Pixels
from datasets.scans import open_scan
from datasets.segmentation import find_fruit, fruit_from_polygon
from datasets.segmentation.order import numbered
from datasets.succession import coincide, predecessors
from inspection import store
from inspection.errors import NotFound
from inspection.models import BandSet, Calibration, Observation, Scan
from inspection.prepared import Prepared
from inspection.services.datasets import lock
from inspection.services.file_sets import capture_of, files_of
from inspection.services.fruit_names import name_found_fruit
from inspection.services.naming import naming_of
from inspection.services.observations import Found, replace_fruit, require_room
from inspection.services.pixels import modality_of
from workers.running_job import RunningJob

_THUMBNAIL_SIDE = 400
_SCANS_THAT_SET_THE_WAVELENGTHS = 100


class _ChangedMeanwhile(Exception):
    """A person, or another worker, changed the scan while this one read it."""


def run(job: RunningJob) -> None:
    while True:
        try:
            return _read(job)
        except _ChangedMeanwhile:
            continue


def _read(job: RunningJob) -> None:
    scan = Scan.objects.select_related("dataset", "calibration").filter(pk=job.row.arguments["scan"]).first()
    if scan is None:
        raise NotFound("The scan was deleted before it was read.")
    state = _state(scan)
    segments = bool(job.row.arguments.get("segment")) or scan.calibration is None
    calibration = scan.calibration
    if calibration is None or segments:
        calibration = Calibration(scan=scan, files=scan.files, scan_settings=scan.dataset.scan_settings)
    job.progress(0.1, "Calibrating")
    modality = naming_of(scan).modality if segments else modality_of(calibration)
    capture = capture_of(scan.name, files_of(calibration.files), modality)
    pixels = open_scan(capture, ScanSettings.model_validate(calibration.scan_settings))

    job.progress(0.3, "Finding the fruit")
    old = list(scan.observations.order_by("-pk"))
    found = _outlines(job, pixels, old, segments=segments)
    job.progress(0.5, "Checking the fruit")
    usual = _usual_wavelengths(scan) if pixels.modality == "cube" else None
    surveyed = survey(pixels, [one.fruit for one in found], expected_wavelengths_nm=usual)
    job.progress(0.8, "Drawing the preview")
    with store.scratch_folder() as folder:
        overlay, thumbnail = _pictures(numbered_overlay(pixels, surveyed.fruit), folder)
        with job.finishing():
            lock(scan.dataset)
            if _state(scan) != state:
                raise _ChangedMeanwhile
            scan.refresh_from_db()
            replaced = [scan.overlay_id, scan.preview_id]
            scan.calibration = _stored(calibration, scan, pixels)
            naming = naming_of(scan).with_name(scan.dataset, scan.name)
            # A pattern set for a later batch need not fit this name.
            scan.view, scan.timepoint = naming.view or scan.view, naming.timepoint or scan.timepoint
            fruit, lost = replace_fruit(scan=scan, found=found, spectra=surveyed.mean_spectra)
            checks = [
                *surveyed.checks,
                *lost,
                *name_found_fruit(scan=scan, fruit=fruit, user=job.row.created_by),
            ]
            scan.checks, scan.notes = [asdict(check) for check in checks], pixels.notes
            scan.height, scan.width, scan.bands = pixels.height, pixels.width, pixels.bands
            scan.modality = pixels.modality
            scan.overlay, scan.preview = store.keep(overlay), store.keep(thumbnail)
            scan.save()
    store.remove_if_unused(replaced)


def _state(scan: Scan) -> object:
    return set(_files_and_fruit(scan.pk))


@Prepared
def _files_and_fruit(pk: int) -> "QuerySet[Scan, tuple[object, ...]]":
    columns = ("files", "calibration", "observations", "observations__retired")
    return Scan.objects.filter(pk=pk).values_list(*columns)


def _outlines(job: RunningJob, pixels: Pixels, old: Sequence[Observation], *, segments: bool) -> list[Found]:
    current = [one for one in old if not one.retired and _fits(one.fruit(), pixels)]
    found = [Found(one.fruit(), one.drawn, one.pk) for one in current if one.drawn or not segments]
    if segments and not (pixels.is_one_fruit and found):
        ruled_out = [*(one.fruit for one in found), *(one.fruit() for one in old if one.discarded)]
        fresh = [
            fruit for fruit in find_fruit(pixels) if not any(coincide(fruit, other) for other in ruled_out)
        ]
        if pixels.is_one_fruit and len(current) == 1:  # the same fruit, however its outline moves
            found += [Found(fruit, False, current[0].pk) for fruit in fresh]
        else:
            found += _with_predecessors(fresh, old, taken=found)
    if polygon := job.row.arguments.get("polygon"):
        drawn, replaces = (
            fruit_from_polygon(0, polygon, pixels.height, pixels.width),
            job.row.arguments["replaces"],
        )
        if pixels.is_one_fruit and len(current) == 1:
            replaces = current[0].pk
        else:
            require_room(drawn, current, replaces)  # again, since the fruit may have changed meanwhile
        found = [one for one in found if not replaces or one.predecessor != replaces]
        found.append(Found(drawn, True, replaces))
    by_mask = {id(one.fruit.mask): one for one in found}
    ordered = numbered([one.fruit for one in found], pixels.settings.tray_grid, pixels.height, pixels.width)
    return [by_mask[id(fruit.mask)]._replace(fruit=fruit) for fruit in ordered]


def _with_predecessors(
    fresh: Sequence[Fruit], old: Sequence[Observation], taken: Sequence[Found]
) -> list[Found]:
    """Where the last segmentation lost a fruit, an earlier one still knows its name."""
    current = [one for one in old if not one.retired and one.pk not in {one.predecessor for one in taken}]
    shown = {one.sample_id for one in old if not one.retired}
    lost = {one.sample_id: one for one in reversed(old) if one.sample_id not in shown and not one.discarded}
    lost.pop(None, None)
    heirs: dict[int, Observation] = {}
    for earlier in (current, list(lost.values())):
        for index, place in predecessors(fresh, [one.fruit() for one in earlier]).items():
            if index not in heirs or heirs[index].sample_id is None:
                heirs[index] = earlier[place]
    return [Found(fruit, False, heirs[i].pk if i in heirs else None) for i, fruit in enumerate(fresh)]


def _fits(fruit: Fruit, pixels: Pixels) -> bool:
    return fruit.box.rows.stop <= pixels.height and fruit.box.columns.stop <= pixels.width


def _usual_wavelengths(scan: Scan) -> list[float] | None:
    others = scan.dataset.scans.exclude(pk=scan.pk).filter(modality="cube", calibration__isnull=False)
    used = Counter(others.values_list("calibration__band_set", flat=True)[:_SCANS_THAT_SET_THE_WAVELENGTHS])
    return BandSet.objects.get(pk=used.most_common(1)[0][0]).wavelengths_nm if used else None


def _stored(calibration: Calibration, scan: Scan, pixels: Pixels) -> Calibration:
    same = scan.calibrations.filter(
        files=calibration.files_id, scan_settings=calibration.scan_settings, band_set__count=pixels.bands
    ).first()
    if same is None:
        calibration.band_set, calibration.units = (
            BandSet.of(pixels.bands, pixels.wavelengths_nm),
            pixels.units,
        )
        calibration.save()
    return same or calibration


def _pictures(overlay: Image.Image, folder: Path) -> tuple[store.HashedFile, store.HashedFile]:
    whole, small = io.BytesIO(), io.BytesIO()
    overlay.save(whole, "PNG", compress_level=1)
    overlay.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
    overlay.save(small, "JPEG", quality=88)
    return store.draft_of(whole.getvalue(), folder), store.draft_of(small.getvalue(), folder)
