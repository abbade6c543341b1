"""Writes a planned import in short transactions, and applies it with one update."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from uuid import uuid4

from django.db import transaction

from datasets.tables.table import Table
from inspection.errors import Conflict
from inspection.models import Label, Observation, Sample, TableImport
from inspection.models.label import summarised
from inspection.plain_writes import insert_alike
from inspection.services.attributes import saved
from inspection.services.datasets import lock
from inspection.services.import_plan import Plan
from inspection.services.imports import discard
from inspection.services.slices import in_batches
from mlmodels.cases import Progress

Item = TypeVar("Item")


def write(row: TableImport, plan: Plan, progress: Progress) -> None:
    """Nothing written here shows until `apply`."""
    earlier, row.writer = row.writer, uuid4()
    row.save(update_fields=["writer"])
    if earlier:
        discard(row, lambda: progress(0.5, "Clearing an earlier attempt"))
    with _batch(row):
        attributes = {key: saved(attribute).pk for key, attribute in plan.attributes.items()}
    samples: dict[str, int] = {}
    codes = list(dict.fromkeys(plan.codes.values()))
    total, done = len(codes) + len(plan.spectra) + len(plan.labels), 0

    def batches(items: list[Item], message: str) -> Iterator[list[Item]]:
        nonlocal done
        for some in in_batches(items):
            progress(0.5 + 0.5 * done / total, message)
            yield some
            done += len(some)

    for some_codes in batches(codes, "Writing samples"):
        with _batch(row):
            samples |= _samples(row, some_codes)
    for indexes in batches(plan.spectra, "Writing spectra"):
        assert plan.band_set is not None
        shared = Observation(
            dataset=row.dataset,
            source=row,
            band_set=plan.band_set,
            code_guessed=plan.table.grid.codes_guessed,
        )
        observations = [_observation(plan.table, at, samples[plan.codes[at]]) for at in indexes]
        with _batch(row):
            insert_alike(shared, observations)
    for sets in batches(list(plan.labels.items()), "Writing labels"):
        labels = [
            {
                "sample": samples[code],
                "attribute": attributes[key],
                "view": view,
                "timepoint": when,
                "judge": judge,
            }
            | summarised(readings)
            for (code, key, view, when, judge), readings in sets
        ]
        with _batch(row):
            insert_alike(Label(source=row, created_by_id=row.created_by_id), labels)
            Label.objects.filter(sample__in={samples[key[0]] for key, _ in sets}).note_company()


def _samples(row: TableImport, codes: list[str]) -> dict[str, int]:
    named = row.dataset.samples.filter(code__in=codes)
    found = dict(named.values_list("code", "pk"))
    if found:  # those that an undone import left behind come back with this one
        named.filter(source__applied=False).update(source=row)
    if missing := [{"code": code} for code in codes if code not in found]:
        insert_alike(Sample(dataset=row.dataset, source=row), missing)
    return dict(named.values_list("code", "pk"))


def _observation(table: Table, at: int, sample: int) -> dict[str, Any]:
    assert table.grid.spectra is not None
    return {
        "sample": sample,
        "view": table.views[at],
        "timepoint": table.timepoints[at],
        "position": table.grid.rows[at].number,
        "spectrum": table.grid.spectra[at].astype("<f4").tobytes(),
    }


@contextmanager
def _batch(row: TableImport) -> Iterator[None]:
    with transaction.atomic():
        lock(row.dataset)
        if not is_writer(row):
            raise Conflict("import_taken_over", f"Another worker has taken {row} over.")
        yield


def is_writer(row: TableImport) -> bool:
    return TableImport.objects.filter(pk=row.pk, writer=row.writer, applied=False).exists()


def apply(row: TableImport, plan: Plan) -> None:
    """Call this in the transaction that finishes the job."""
    lock(row.dataset)
    TableImport.objects.filter(pk=row.pk).update(
        applied=True, restated=plan.restated(), replaced=plan.replaced
    )
    for ids in in_batches(plan.replaced):
        Observation.objects.filter(pk__in=ids).update(retired=True)
    for key, attribute in plan.attributes.items():
        usual = {name: getattr(attribute, name) for name in ("usual_low", "usual_high", "usual_spread")}
        row.dataset.attributes.filter(key=key).update(unit=plan.table.attributes[key].unit, **usual)
