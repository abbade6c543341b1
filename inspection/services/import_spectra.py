"""Which of a table's spectra are new, repeated, or replace stored ones."""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any, NamedTuple

from datasets.tables.cells import narrowing_key
from inspection.models import Dataset, Observation
from inspection.services.import_plan import Plan

Place = tuple[str, str, str]  # code, and the keys of view and timepoint


class StoredSpectrum(NamedTuple):
    pk: int
    place: Place
    source: int | None


Stored = dict[bytes, list[StoredSpectrum]]  # by digest


def _digest(spectrum: Any) -> bytes:
    return blake2b(spectrum, digest_size=16).digest()


def digests(plan: Plan) -> Iterator[tuple[int, bytes]]:
    assert plan.table.grid.spectra is not None
    return ((at, _digest(plan.table.grid.spectra[at].tobytes())) for at in plan.codes)


def stored_spectra(plan: Plan, codes: dict[int, str]) -> Stored:
    alike = Observation.objects.current().filter(dataset=plan.dataset, band_set=plan.band_set).order_by("pk")
    stored = defaultdict(list)
    for pk, sample, view, timepoint, source, spectrum in alike.values_list(
        "pk", "sample", "view", "timepoint", "source", "spectrum"
    ).iterator():
        if sample in codes:
            place = codes[sample], narrowing_key(view), narrowing_key(timepoint)
            stored[_digest(spectrum)].append(StoredSpectrum(pk, place, source))
    return stored


def plan_spectra(plan: Plan, stored: Stored) -> None:
    table = plan.table
    left = defaultdict(list)
    for digest, alike in stored.items():
        for one in alike:
            left[digest, one.place].append(one)
    repeated, fresh = [], []
    for at, digest in digests(plan):
        place = (plan.codes[at], narrowing_key(table.views[at]), narrowing_key(table.timepoints[at]))
        if same := left.get((digest, place)):
            repeated.append(same.pop())
        else:
            fresh.append((at, digest, place))
    plan.same_spectra, plan.spectra = [one.pk for one in repeated], [at for at, _, _ in fresh]
    dropped = _dropped(plan.dataset, repeated, [one for alike in left.values() for one in alike])
    replaced = {pk for place in {place for _, _, place in fresh} for pk in dropped.get(place, ())}
    plan.replaced = sorted(replaced)

    kept = [
        (digest, one.place) for digest, alike in stored.items() for one in alike if one.pk not in replaced
    ]
    owners = {digest: place[0] for digest, place in reversed(kept)}
    measured = {place for _, place in kept}
    again = 0
    for at, digest, place in fresh:
        if place in dropped:
            plan.note_change(at, "spectrum", [f"observation {pk}" for pk in dropped[place][:5]], ["this row"])
        else:
            plan.note("new", at)
            again += place in measured
        if (owner := owners.setdefault(digest, place[0])) != place[0]:
            plan.note("flagged", at, detail=f"the very same spectrum as sample {owner}")
    if again:
        table.grid.notes.append(
            f"{again:,} spectra join samples that already have others. If they are meant to replace those, "
            "undo the earlier import."
        )


def _dropped(
    dataset: Dataset, repeated: list[StoredSpectrum], others: list[StoredSpectrum]
) -> dict[Place, list[int]]:
    """A table that repeats an import's spectra is its new version. These are the ones it no longer holds."""
    sources, ids = {one.source for one in repeated}, {one.pk for one in repeated}
    versions, held = set(), set()
    for pk, restated in dataset.imports.filter(applied=True).values_list("pk", "restated") if ids else ():
        inherited = restated.get("observations", [])
        if pk in sources or not ids.isdisjoint(inherited):
            versions.add(pk)
            held.update(inherited)
    dropped = defaultdict(list)
    for one in others:
        if one.source in versions or (one.source and one.pk in held):  # a scan's spectrum is never replaced
            dropped[one.place].append(one.pk)
    return dropped
