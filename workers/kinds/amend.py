"""Finds the fruit of a corrected answer in its dataset, and names and labels it."""

import time
from collections.abc import Mapping
from itertools import count

import numpy as np

from datasets.fruit import Box, Fruit
from datasets.problems import InputError
from datasets.succession import coincide
from datasets.tables import read_spectra
from inspection.errors import Conflict, NotFound
from inspection.models import Amendment, BandSet, Observation, Scan, Status
from inspection.services.amendments import result_at, target_in
from inspection.services.datasets import lock
from inspection.services.file_sets import files_of
from inspection.services.fruit_names import name_fruit
from inspection.services.placed_labels import label_fruit
from inspection.services.samples import sample_coded
from workers.running_job import RunningJob


def run(job: RunningJob) -> None:
    row = Amendment.objects.select_related("prediction", "dataset").get(job=job.row)
    scans = Scan.objects.filter(pk__in=job.row.arguments["scans"])
    # They were queued first, so only another worker can still be reading them.
    while scans.filter(calibration=None, job__status=Status.RUNNING).exists():
        job.progress(0.1, "Reading the scan")
        time.sleep(0.1)
    job.progress(0.5, "Labelling the fruit")
    table_row = None if job.row.arguments["scans"] else _table_row(row)
    with job.finishing():
        lock(row.dataset)
        if scans.count() < len(set(job.row.arguments["scans"])):
            raise NotFound("The scan was deleted before its fruit was labelled.")
        fruit = [_stored(row, table_row)] if table_row else _named(row, list(scans))
        attribute = target_in(row.dataset, row.prediction)
        reading = row.value / attribute.factor if attribute.kind == "number" else row.value
        label_fruit(fruit=fruit, attribute=attribute, value=reading, user=row.created_by)
        row.sample = fruit[0].sample
        row.save(update_fields=["sample"])


def _named(row: Amendment, scans: list[Scan]) -> list[Observation]:
    fruit = [_fruit_in(scan, row) for scan in scans]
    codes = {one.sample.code if one.sample else "" for one in fruit}
    given = {one.sample.code for one in fruit if one.sample and not one.code_guessed}
    if len(given) > 1 and not row.code:
        raise Conflict("code_needed", f"These scans show {' and '.join(sorted(given))}. Give the right code.")
    code = row.code or min(given, default="") or (len(codes) == 1 and codes.pop()) or _new_code(row)
    for scan, one in zip(scans, fruit, strict=True):
        if one.sample is None or one.sample.code != code:
            name_fruit(scan=scan, codes={one.pk: code}, user=row.created_by)
    return list(Observation.objects.filter(pk__in=[one.pk for one in fruit]).select_related("sample"))


def _fruit_in(scan: Scan, row: Amendment) -> Observation:
    """By its place and never by its number, since the dataset may find other fruit than the model did."""
    assert row.prediction.answer is not None
    seen, box = list(scan.observations.current()), result_at(row.prediction, row.position)["box"]
    if len(seen) == len(row.prediction.answer["results"]) == 1:
        return seen[0]
    matches = [one for one in seen if box and one.box and coincide(_filled(box), _filled(one.box))]
    if len(matches) != 1:
        raise InputError(
            "fruit_not_found",
            f"{scan.name} is in {row.dataset}, but no one outline there matches fruit {row.position}. "
            f"{scan.job.error_detail or 'Draw it on the page of that scan, and correct it again.'}",
        )
    return matches[0]


def _filled(sides: Mapping[str, int]) -> Fruit:
    box = Box(**sides)
    return Fruit(0, box, np.ones((box.height, box.width), bool))


def _new_code(row: Amendment) -> str:
    stem = f"p{row.prediction_id}-{row.position}"
    trials = (stem if number == 1 else f"{stem}.{number}" for number in count(1))
    return next(code for code in trials if sample_coded(row.dataset, code) is None)


def _table_row(row: Amendment) -> Observation:
    if (files := row.prediction.files) is None:
        raise NotFound("The prediction's table is no longer kept.")
    table = read_spectra(files_of(files)["table"], **row.prediction.job.arguments)
    spectrum = table.spectra[row.position - 1]
    return Observation(
        dataset=row.dataset,
        position=row.position,
        band_set=BandSet.of(len(spectrum), table.wavelengths_nm),
        spectrum=spectrum.astype("<f4").tobytes(),
    )


def _stored(row: Amendment, new: Observation) -> Observation:
    """The very same spectrum is the same fruit, and is not stored twice."""
    twin = row.dataset.observations.current().filter(spectrum=new.spectrum, sample__isnull=False).first()
    if twin and (not row.code or sample_coded(row.dataset, row.code) == twin.sample):
        return twin
    if twin:
        raise Conflict("code_differs", f"{row.dataset} has this spectrum already, as sample {twin.sample}.")
    own = result_at(row.prediction, row.position).get("sample")
    if own and not row.code and sample_coded(row.dataset, own):
        raise Conflict(
            "code_needed",
            f"{row.dataset} already has a sample {own}. Give that code if it is this fruit, or a new one.",
        )
    code = row.code or own or _new_code(row)
    new.sample = sample_coded(row.dataset, code) or row.dataset.samples.create(code=code)
    new.save()
    return new
