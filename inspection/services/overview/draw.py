"""A fixed random draw of a dataset's fruit, with their labels: enough to plot, whatever its size."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from inspection.models import Attribute, Dataset, Observation
from inspection.services.placed_labels import verdicts_for
from inspection.services.remembered import ids_of
from inspection.services.truth import trainable_observations
from inspection.services.verdicts import Value

MOST_DRAWN = 500


@dataclass(frozen=True)
class Drawn:
    seen: Observation
    labels: dict[Attribute, Value]


def draw(dataset: Dataset, attributes: Sequence[Attribute]) -> tuple[list[Drawn], int]:
    """Of the named fruit that are not excluded. Also says how many of those there are."""
    ids = ids_of(trainable_observations(dataset).order_by("pk"))
    chosen = ids[random.Random(0).sample(range(len(ids)), min(len(ids), MOST_DRAWN))].tolist()
    rows = Observation.objects.filter(pk__in=chosen).defer("mask").order_by("pk")
    fruit = list(rows.select_related("sample", "scan", "calibration"))
    verdicts = verdicts_for(fruit, attributes)
    return [
        Drawn(seen, {one.attribute: value for one in verdicts[seen.pk] if (value := one.value) is not None})
        for seen in fruit
    ], len(ids)
