"""What splits and reports group a training set's cases by."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from inspection.models import TrainingSet
from inspection.services import truth
from inspection.services.foreseen_refusals import as_text
from inspection.services.splits import attributes_named_by
from inspection.services.training_sets import observations_of
from inspection.services.visibility import attributes_of
from mlmodels.report import MOST_GROUPS

_MOST_NUMBERS_AS_GROUPS = 12  # years or stages; more than this is a measurement


def groups_of(training_set: TrainingSet) -> dict[int, dict[str, str]]:
    """By observation, then by attribute. One that the split's rule names goes by the rule's spelling."""
    observations = observations_of(training_set)
    spelt = attributes_named_by(training_set.split) if training_set.split else {}
    groups: dict[int, dict[str, str]] = defaultdict(dict)
    for field in ("view", "timepoint"):
        for pk, value in observations.exclude(**{field: ""}).values_list("pk", field):
            groups[pk][field] = value
    for attribute in attributes_of(training_set.dataset):
        if attribute in spelt or attribute != training_set.attribute:
            values = truth.labels_for(observations, attribute)
            for pk, group in (as_text(values) if attribute in spelt else _grouped(values)).items():
                groups[pk][spelt.get(attribute, attribute.name)] = group
    return groups


def _grouped(values: Mapping[int, str | float]) -> dict[int, str]:
    """A measurement is cut into thirds. A class with very many values is a code, and groups nothing."""
    distinct = set(values.values())
    if any(isinstance(value, str) for value in distinct):
        return as_text(values) if len(distinct) <= MOST_GROUPS else {}
    if len(distinct) <= _MOST_NUMBERS_AS_GROUPS:
        return as_text(values)
    numbers = np.array(list(values.values()), float)
    edges = np.quantile(numbers, [0, 1 / 3, 2 / 3, 1], method="nearest")
    texts = [np.format_float_positional(edge, 4, fractional=False, trim="-") for edge in edges]
    thirds = np.searchsorted(edges[1:3], numbers)
    return {pk: f"{texts[third]} to {texts[third + 1]}" for pk, third in zip(values, thirds, strict=True)}
