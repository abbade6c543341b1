"""Answers for every fruit of a dataset, by the same path as a single prediction."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import groupby
from uuid import uuid4

import numpy as np
from django.db import transaction

from datasets.problems import Check, InputError
from inspection.models import Observation, Run, RunAnswer, Sample, Scan, TrainingCase
from inspection.services.slices import in_batches
from mlmodels.model import Model
from mlmodels.prediction import Prediction, Result
from workers.running_job import RunningJob
from workers.stored_scans import predict_stored
from workers.warm import loaded

_Answered = list[tuple[Observation, Result]]
_ANSWERS_A_WRITE = 1000


def run(job: RunningJob) -> None:
    row, writer = Run._base_manager.select_related("model__training_set", "dataset").get(job=job.row), uuid4()
    assert row.model.bundle_id is not None
    model, total = loaded(row.model.bundle_id), row.dataset.observations.current().count()
    sides = _sides(row)
    row.answers.all().delete()  # of an attempt that died
    notes, waiting, done, written = _Notes(), _Answered(), 0, 0
    for fruit, ask in _requests(row, model):
        job.progress(done / max(total, 1), "Predicting")
        done += len(fruit)
        try:
            prediction = ask()
        except InputError as error:
            notes.refused(error, len(fruit))
            continue
        notes.answered(prediction)
        waiting += zip(fruit, prediction.results, strict=False)  # a fruit's views have one result
        if len(waiting) >= _ANSWERS_A_WRITE:
            written, waiting = written + _write(row, writer, waiting, sides), []
    if not written + _write(row, writer, waiting, sides):
        raise notes.first_refusal or InputError("no_fruit", f"{row.dataset} no longer has any fruit.")
    with job.finishing():
        row.writer, row.warnings = writer, list(map(asdict, notes.warnings()))
        row.save(update_fields=["writer", "warnings"])


def _sides(row: Run) -> dict[int, str]:
    """By sample. A corrected model has also learned from its original's fruit."""
    sets = [model.training_set_id for model in (row.model, row.model.corrects) if model]
    samples = TrainingCase.objects.filter(training_set__in=sets).values_list("observation__sample", flat=True)
    return dict.fromkeys(samples, "test") | dict.fromkeys(samples.exclude(side="test"), "training")


def _requests(row: Run, model: Model) -> Iterator[tuple[Sequence[Observation], partial[Prediction]]]:
    current = row.dataset.observations.current().select_related("sample").defer("mask")
    table_rows = current.filter(scan=None).order_by("band_set", "pk")
    for ids in in_batches(list(table_rows.values_list("pk", flat=True))):
        batch = table_rows.filter(pk__in=ids).prefetch_related("band_set")
        for bands, own in groupby(batch, lambda one: one.band_set):
            by_wholeness = sorted(own, key=_has_gaps)  # one spectrum's gaps must not cost the others' answers
            for _, group in groupby(by_wholeness, _has_gaps):
                fruit = list(group)
                spectra = np.array([one.mean_spectrum() for one in fruit])
                yield fruit, partial(model.predict_spectra, spectra, bands.array)
    asked = set()
    for pk in list(row.dataset.scans.filter(calibration__isnull=False).values_list("pk", flat=True)):
        scan = Scan.objects.select_related("calibration").filter(pk=pk).first()
        if scan is None or not (fruit := list(current.filter(scan=scan).order_by("position"))):
            continue
        if model.method.takes == "views" and len(fruit) == 1 and scan.modality in model.method.modalities:
            [seen] = fruit
            seen.view = seen.view if model.options.views == "apart" else ""
            if (case := (seen.sample_id or -seen.pk, seen.timepoint, seen.view)) in asked:
                continue
            asked.add(case)
        yield fruit, partial(_stored, model, scan, fruit)


def _has_gaps(seen: Observation) -> bool:
    return not np.isfinite(seen.mean_spectrum()).all()


def _stored(model: Model, scan: Scan, fruit: Sequence[Observation]) -> Prediction:
    prediction, codes = predict_stored(model, scan, "none")
    if codes != [one.sample.code if one.sample else None for one in fruit]:
        raise InputError("fruit_replaced", f"The fruit of {scan.name} changed during the run.")
    return prediction


@transaction.atomic
def _write(row: Run, writer: object, answered: _Answered, sides: dict[int, str]) -> int:
    named = Sample.everything.filter(pk__in={seen.sample_id for seen, _ in answered if seen.sample_id})
    unmerged = set(named.values_list("pk", flat=True))
    RunAnswer.objects.bulk_create(
        RunAnswer(
            run=row,
            writer=writer,  # type: ignore[misc]
            sample_id=seen.sample_id if seen.sample_id in unmerged else None,
            code=seen.sample.code if seen.sample else "",
            scan_id=seen.scan_id,
            position=seen.position,
            view=seen.view,
            timepoint=seen.timepoint,
            side=sides.get(seen.sample_id, "") if seen.sample_id else "",
            value=result.value,
            probabilities=result.probabilities,
            interval=result.interval,
            in_domain=result.in_domain,
        )
        for seen, result in answered
    )
    return len(answered)


class _Notes:
    """Each kind of warning or refusal once, with how many fruit it concerns."""

    def __init__(self) -> None:
        self.first_refusal: InputError | None = None
        self._examples: dict[tuple[str, str], str] = {}
        self._counts: Counter[tuple[str, str]] = Counter()
        self._strangers = 0

    def refused(self, error: InputError, fruit: int) -> None:
        self.first_refusal = self.first_refusal or error
        self._add((error.code, "got no answer"), error.detail, fruit)

    def answered(self, prediction: Prediction) -> None:
        self._strangers += sum(not result.in_domain for result in prediction.results)
        for code, detail in {check.code: check.detail for check in prediction.warnings}.items():
            if code != "out_of_domain":
                self._add((code, "came with a warning"), detail, len(prediction.results))

    def _add(self, kind: tuple[str, str], detail: str, fruit: int) -> None:
        self._examples.setdefault(kind, detail)
        self._counts[kind] += fruit

    def warnings(self) -> Iterator[Check]:
        for (code, outcome), count in self._counts.items():
            yield Check(code, f"{count:,} fruit {outcome}. The first: {self._examples[code, outcome]}")
        if self._strangers:
            detail = f"{self._strangers:,} fruit do not resemble those that the model learned from."
            yield Check("out_of_domain", f"{detail} Do not trust their answers.")
