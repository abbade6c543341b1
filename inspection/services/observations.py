"""Puts a new reading's fruit in place of a scan's old ones. An observation itself never changes."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from datasets.fruit import Fruit
from datasets.problems import Check
from datasets.succession import coincide
from inspection.errors import Conflict, NotFound
from inspection.models import Observation, Scan
from inspection.services.datasets import lock

# What a person said of a fruit, which its next outline inherits.
_INHERITED = ("sample_id", "code_guessed", "excluded")


class Found(NamedTuple):
    fruit: Fruit
    drawn: bool
    predecessor: int | None  # the observation that is the same fruit


def lock_scan(scan: Scan) -> None:
    """Brings `scan` up to date, and keeps it so until this transaction ends."""
    lock(scan.dataset)
    try:
        scan.refresh_from_db(from_queryset=Scan.objects.all())
    except Scan.DoesNotExist:
        raise NotFound(f"{scan.name} was deleted meanwhile.") from None


def require_room(drawn: Fruit, current: Sequence[Observation], replaces: int | None) -> None:
    """A drawn outline lies on the fruit that it redraws, and on no other."""
    if replaces and replaces not in [one.pk for one in current]:
        raise Conflict(
            "fruit_replaced", "That fruit has changed meanwhile. Look at the scan, and draw again."
        )
    for one in current:
        is_covered = coincide(drawn, one.fruit())
        if is_covered and one.pk != replaces:
            detail = f"The outline covers fruit {one.position}. Redraw or discard that first."
            raise Conflict("outlines_overlap", detail)
        if one.pk == replaces and not is_covered:
            detail = "The outline is not on the fruit that it redraws. Add it as a new fruit."
            raise Conflict("outline_elsewhere", detail)


def replace_fruit(
    *, scan: Scan, found: Sequence[Found], spectra: Sequence[NDArray[np.float32]]
) -> tuple[list[Observation], list[Check]]:
    """The scan's fruit in reading order, and a check if a named one is no longer among them."""
    assert scan.calibration is not None
    old = {one.pk: one for one in scan.observations.select_related("sample")}
    if old:
        scan.observations.update(retired=True)
    fruit = []
    for (outline, drawn, predecessor), spectrum in zip(found, spectra, strict=True):
        box, mask = (
            {side: int(size) for side, size in asdict(outline.box).items()},
            np.packbits(outline.mask).tobytes(),
        )
        row = before = old.get(predecessor or 0)
        if row is None or (row.calibration_id, row.box, bytes(row.mask or b"")) != (
            scan.calibration.pk,
            box,
            mask,
        ):
            row = Observation(
                dataset=scan.dataset,
                scan=scan,
                calibration=scan.calibration,
                band_set_id=scan.calibration.band_set_id,
                spectrum=spectrum.astype("<f4").tobytes(),
                box=box,
                mask=mask,
                **{name: getattr(before, name) for name in _INHERITED if before},
            )
        row.position, row.drawn, row.retired = outline.position, drawn, False
        row.view, row.timepoint = scan.view, scan.timepoint
        row.save()
        fruit.append(row)
    if not old:
        return fruit, []

    # An old outline stays if a model used it, a person discarded it, or it is all that locates a sample.
    shown = {one.sample_id for one in fruit}
    discarded = {one.sample_id for one in old.values() if one.discarded}
    lost = [one for one in old.values() if one.sample and one.sample_id not in shown | discarded]
    spent = scan.observations.filter(retired=True, discarded=False, cases__isnull=True)
    spent.exclude(pk__in=[one.pk for one in lost]).delete()
    if not lost:
        return fruit, []
    codes = ", ".join(sorted({str(one.sample) for one in lost}))
    detail = f"No outline now matches {codes}. The labels are kept: name or draw the fruit, or segment again."
    return fruit, [Check("fruit_lost", detail)]
