"""Judges fruit by the shares of their classes, with a threshold that is learned on validation. Light."""

from collections.abc import Sequence

import numpy as np

from mlmodels.manifest import Manifest
from mlmodels.metrics import CaseResult
from mlmodels.pixelwise.verdict import Flags, Floats, Verdict, harmless

_GROUPS = 5


def probabilities(manifest: Manifest, shares: Floats, verdict: Verdict | None = None) -> Floats:
    """With no sound class there is no damage to judge, and a class is as likely as it is wide."""
    if (sound := manifest.sound_index) is None:
        return shares
    fine = harmless(manifest.classes, manifest.sound_class)
    return (verdict or manifest.verdict or Verdict()).probabilities(shares, fine, sound)


def damaged_share(manifest: Manifest, shares: Floats) -> float | None:
    if manifest.sound_class is None:
        return None
    return float(shares[~harmless(manifest.classes, manifest.sound_class)].sum())


def of_the_fruit(manifest: Manifest, by_view: Floats) -> Floats:
    """The shares of its most damaged view, or with no sound class the mean of its views."""
    if manifest.sound_class is None:
        return np.asarray(by_view.mean(0))
    return np.asarray(max(by_view, key=lambda shares: damaged_share(manifest, shares) or 0))


def settle(
    manifest: Manifest, validation: Sequence[CaseResult], stated: float | None
) -> tuple[Verdict, list[CaseResult]]:
    """The verdict that these fruit teach, and their answers, each under a threshold that others taught."""
    damaged = np.array([result.damaged_share or 0 for result in validation])
    is_sound = np.array([result.label == manifest.sound_class for result in validation], bool)
    groups = np.unique([result.side for result in validation], return_inverse=True)[1]
    if not groups.any():
        groups = np.unique([result.sample for result in validation], return_inverse=True)[1] % _GROUPS

    def learn(fruit: Flags) -> Verdict:
        return Verdict(area_threshold=stated) if stated else Verdict.learn(damaged[fruit], is_sound[fruit])

    crossed = {one: learn(groups != one) for one in set(groups)}
    judged = []
    for result, group in zip(validation, groups, strict=True):
        shares = np.array([(result.shares or {}).get(name, 0) for name in manifest.classes])
        chances = dict(
            zip(manifest.classes, probabilities(manifest, shares, crossed[group]).tolist(), strict=True)
        )
        value = max(chances, key=chances.__getitem__)
        judged.append(result.model_copy(update={"value": value, "probabilities": chances}))
    return learn(groups >= 0), judged
