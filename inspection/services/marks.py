"""What a target's regions say about each fruit."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from django.db.models import QuerySet

from datasets.fruit import Fruit
from inspection.models import Attribute, Observation, Region
from inspection.services.regions import masks_in
from mlmodels.pixelwise.verdict import harmless


@dataclass
class Marks:
    regions: list[int] = field(default_factory=list)
    pixels: dict[str, int] = field(default_factory=lambda: defaultdict(int))  # on the fruit, by class

    def label(self, sound: str | None) -> str:
        """For a fruit with no label of its own: the largest defect, where one is marked."""
        defects = [name for name in self.pixels if not harmless([name], sound)[0]]
        if sound and not defects:
            return sound
        return max(defects or self.pixels, key=lambda name: (self.pixels[name], name))


def marks_on(observations: QuerySet[Observation], target: Attribute) -> dict[int, Marks]:
    """By observation, for those that a current region touches."""
    marks: dict[int, Marks] = defaultdict(Marks)
    for pk, fruit, region in _pairs(observations, target):
        for name, mask in masks_in([region], fruit.box).items():
            if count := int(np.count_nonzero(mask & fruit.mask)):
                marks[pk].regions.append(region.pk)
                marks[pk].pixels[name] += count
    return dict(marks)


def _pairs(observations: QuerySet[Observation], target: Attribute) -> Iterator[tuple[int, Fruit, Region]]:
    by_scan: dict[int | None, list[Region]] = defaultdict(list)
    for region in target.regions.current():
        by_scan[region.scan_id].append(region)
    if not by_scan:
        return
    marked = observations.filter(scan__in=target.regions.current().values("scan")).defer("spectrum")
    for seen in marked.iterator(chunk_size=100):
        fruit = seen.fruit()
        yield from ((seen.pk, fruit, region) for region in by_scan[seen.scan_id])
