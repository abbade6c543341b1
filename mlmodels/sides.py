"""A fruit seen from several sides: which observations form one case, and how their answers merge. Light."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mlmodels.cases import Case
from mlmodels.registry import Method, Options


def joined(cases: Sequence[Case], method: Method, options: Options, *, has_sound_class: bool) -> list[Case]:
    """The cases as this method takes them. A joined case keeps the key of its first observation."""
    by_photo = method.takes_with(options) == "views"
    if not by_photo and (options.views == "apart" or (options.views == "auto" and not has_sound_class)):
        return list(cases)
    groups: dict[object, list[Case]] = defaultdict(list)
    for case in cases:
        seen = case.observations[0]
        # Repeats with no view are readings of one side, each good for an answer of its own.
        if not by_photo and (case.label_is_for_view or (options.views == "auto" and not seen.view)):
            groups[case.key].append(case)
        else:
            alone = case.label_is_for_view or options.views == "apart"
            groups[case.sample, case.label, seen.timepoint, seen.view if alone else None].append(case)
    return [group[0] if len(group) == 1 else _join(group) for group in groups.values()]


def _join(group: Sequence[Case]) -> Case:
    shared = {
        name: value
        for name, value in group[0].attributes.items()
        if all(case.attributes.get(name) == value for case in group)
    }
    observations = tuple(seen for case in group for seen in case.observations)
    return replace(group[0], observations=observations, attributes=shared)


def most_views(cases: Sequence[Case]) -> int:
    views = defaultdict(set)
    for case in cases:
        for seen in case.observations:
            views[case.sample, seen.timepoint].add((seen.view, seen.modality))
    return max(map(len, views.values()))


def merged(outputs: NDArray[np.float64], sound: int | None) -> NDArray[np.float64]:
    """One output from each view's: a defect in any view counts, and all else averages."""
    return np.asarray(
        outputs.mean(axis=0) if sound is None else outputs[defect_lead(outputs, sound).argmax()]
    )


def defect_lead(probabilities: NDArray[np.float64], sound: int) -> NDArray[np.float64]:
    """For each row, how far its likeliest defect is ahead of the sound class."""
    return np.delete(probabilities, sound, axis=1).max(axis=1) - probabilities[:, sound]
