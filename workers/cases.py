"""A frozen training set as the cases that methods learn from. Pixels stay on disk until needed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from django.db import transaction

from inspection.models import BandSet, Observation, Region, SplitSide, TrainingCase, TrainingSet
from inspection.services.datasets import lock
from inspection.services.pixels import open_calibrated
from inspection.services.regions import masks_in
from inspection.services.slices import in_batches
from inspection.services.splits import rule_of
from inspection.services.training_sets import target_of
from mlmodels import cases
from mlmodels.splits import assign_sides
from workers.groups import groups_of


def cases_of(training_set: TrainingSet) -> list[cases.Case]:
    """Each case's key is its observation's id."""
    rows = list(training_set.cases.select_related("observation__calibration__scan").order_by("pk"))
    band_sets = BandSet.objects.in_bulk({row.observation.band_set_id for row in rows})
    regions = Region.objects.in_bulk({pk for row in rows for pk in row.regions})
    groups = groups_of(training_set)
    opened = lru_cache(maxsize=8)(open_calibrated)

    def observation(seen: Observation, marked: Sequence[Region]) -> cases.Observation:
        known = cases.Observation(
            seen.mean_spectrum(),
            band_sets[seen.band_set_id].array,
            None,
            view=seen.view,
            timepoint=seen.timepoint,
        )
        if (calibration := seen.calibration) is None:
            return known
        return replace(
            known,
            units=calibration.units,  # type: ignore[arg-type]
            modality=calibration.scan.modality,  # type: ignore[arg-type]
            load_crop=lambda: opened(calibration).crop(seen.fruit()),
            load_scan=lambda: (opened(calibration), seen.fruit()),
            region_classes=tuple(sorted({region.value for region in marked})),
            load_regions=(lambda: masks_in(marked, seen.fruit().box)) if marked else None,
        )

    return [
        cases.Case(
            str(row.observation_id),
            row.sample_code,
            row.label,
            (observation(row.observation, [regions[pk] for pk in row.regions]),),
            groups[row.observation_id],
            row.label_is_for_view,
        )
        for row in rows
    ]


def with_sides(training_set: TrainingSet) -> cases.TrainingSet:
    """The first job that needs them gives the sides, and they stay: in the set, and in its split."""
    found = cases_of(training_set)
    while training_set.cases.filter(side="").exists():
        _give_sides(training_set, found)
    codes = dict(training_set.cases.values_list("observation", "sample_code"))
    return cases.TrainingSet(
        target_of(training_set),
        [replace(case, sample=codes[int(case.key)]) for case in found],
        dict(training_set.cases.values_list("sample_code", "side")),
        training_set.scan_settings,
    )


def _give_sides(training_set: TrainingSet, found: Sequence[cases.Case]) -> None:
    split = training_set.split
    assert split is not None

    def state() -> tuple[Mapping[int, tuple[str, int | None]], dict[str, str]]:
        # Samples go by their present identity, since two may have been merged while the job waited.
        rows = training_set.cases.values_list(
            "observation", "sample_code", "observation__sample__code", "observation__sample"
        )
        samples = {pk: (code or frozen_code, sample) for pk, frozen_code, code, sample in rows}
        return samples, dict(split.sides.values_list("sample__code", "side"))

    samples, assigned = before = state()
    current = [replace(case, sample=samples[int(case.key)][0]) for case in found]
    # Kennard-Stone can take a while, so no lock is held until the result is written.
    new = assign_sides(rule_of(split), target_of(training_set), current, assigned)
    with transaction.atomic():
        lock(training_set.dataset)
        if state() != before or not training_set.cases.filter(side="").exists():
            return
        ids, sides = dict(samples.values()), assigned | new
        SplitSide.objects.bulk_create(
            SplitSide(split=split, sample_id=ids[code], side=side) for code, side in new.items() if ids[code]
        )
        _record(training_set, {pk: (code, sides[code]) for pk, (code, _) in samples.items()})


def _record(training_set: TrainingSet, places: Mapping[int, tuple[str, str]]) -> None:
    """Each observation's code and side, by key: a join of fresh rows can take PostgreSQL many minutes."""
    rows, by_side = TrainingCase.objects, defaultdict(list)
    for pk, observation, frozen_code in list(
        training_set.cases.values_list("pk", "observation", "sample_code")
    ):
        code, side = places[observation]
        by_side[side].append(pk)
        if code != frozen_code:
            rows.filter(pk=pk).update(sample_code=code)
    for side, pks in by_side.items():
        for some in in_batches(pks):
            rows.filter(pk__in=some).update(side=side)
