"""Writes a planned import in short transactions, and applies it with one update."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar
from uuid import uuid4

from django.db import transaction

from inspection.errors import Conflict
from inspection.models import Label, Observation, Sample, TableImport
from inspection.services.attributes import saved
from inspection.services.datasets import lock
from inspection.services.import_plan import Plan
from inspection.services.imports import BATCH, discard
from inspection.services.labels import new_label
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
        for start in range(0, len(items), BATCH):
            progress(0.5 + 0.5 * done / total, message)
            yield items[start : start + BATCH]
            done += min(BATCH, len(items) - start)

    for some_codes in batches(codes, "Writing samples"):
        with _batch(row):
            samples |= _samples(row, some_codes)
    for indexes in batches(plan.spectra, "Writing spectra"):
        observations = [_observation(row, plan, at, samples[plan.codes[at]]) for at in indexes]
        with _batch(row):
            Observation.objects.bulk_create(observations)
    author = {"source_id": row.pk, "created_by_id": row.created_by_id}
    for sets in batches(list(plan.labels.items()), "Writing labels"):
        labels = [
            new_label(samples[key[0]], attributes[key[1]], *key[2:], values, **author) for key, values in sets
        ]
        with _batch(row):
            Label.objects.bulk_create(labels)


def _samples(row: TableImport, codes: list[str]) -> dict[str, int]:
    named = row.dataset.samples.filter(code__in=codes)
    found = dict(named.values_list("code", "pk"))
    if found:  # those that an undone import left behind come back with this one
        named.filter(source__applied=False).update(source=row)
    missing = (
        Sample(dataset_id=row.dataset_id, code=code, source_id=row.pk) for code in codes if code not in found
    )
    return found | {sample.code: sample.pk for sample in Sample.objects.bulk_create(missing)}


def _observation(row: TableImport, plan: Plan, at: int, sample: int) -> Observation:
    table = plan.table
    assert table.grid.spectra is not None
    assert plan.band_set is not None
    return Observation(
        dataset_id=row.dataset_id,
        source_id=row.pk,
        sample_id=sample,
        code_guessed=table.grid.codes_guessed,
        view=table.views[at],
        timepoint=table.timepoints[at],
        position=table.grid.rows[at].number,
        band_set_id=plan.band_set.pk,
        spectrum=table.grid.spectra[at].astype("<f4").tobytes(),
    )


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
    TableImport.objects.filter(pk=row.pk).update(applied=True)
    for key, attribute in plan.attributes.items():
        usual = {name: getattr(attribute, name) for name in ("usual_low", "usual_high", "usual_spread")}
        row.dataset.attributes.filter(key=key).update(unit=plan.table.attributes[key].unit, **usual)
