"""One measurement that was entered under several codes. Light."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import TypeVar

from mlmodels.cases import Case

Holder = TypeVar("Holder", bound=Hashable)


def copies(measurements: Iterable[tuple[Holder, bytes, str | None, str | None]]) -> list[list[Holder]]:
    """Each group that holds one measurement, in the order given.

    Each comes as its holder, its spectrum, its modality and its file's fingerprint. Two photos may share
    a mean colour by chance, so a photo is known by its file or not at all.
    """
    holders: dict[int, dict[Holder, None]] = defaultdict(dict)
    for holder, spectrum, modality, fingerprint in measurements:
        if mark := fingerprint if modality in ("rgb", "xray") else bytes(spectrum):
            holders[hash(mark)][holder] = None
    return [list(group) for group in holders.values() if len(group) > 1]


def copied_samples(cases: Iterable[Case]) -> list[list[str]]:
    return copies(
        (case.sample, seen.spectrum.tobytes(), seen.modality, None)
        for case in cases
        for seen in case.observations
    )
