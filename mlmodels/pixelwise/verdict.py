"""From the share of a fruit that each class covers to an answer for the fruit. Light."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

STATED_THRESHOLD = 0.01

_NO_DEFECT = r"stem|stalk|calyx|sepals?|leaf|leaves|glare|highlight|shadow|background|sticker|果梗|花萼|背景"
_SHARPNESSES = (1.0, 1.5, 2.0, 3.0)
_LEAST_THRESHOLD = 0.002
_HIGHEST_TRIED = 0.95
_FLOOR = 0.25  # of the threshold: no area at all is still not certainty


def harmless(classes: Sequence[str], sound: str | None) -> Flags:
    """Which classes are no damage: the sound one, and parts such as the stem."""
    return np.array([name == sound or bool(re.fullmatch(_NO_DEFECT, name.strip(), re.I)) for name in classes])


class Verdict(BaseModel):
    """A fruit is damaged when its damaged share is above `area_threshold`."""

    model_config = ConfigDict(allow_inf_nan=False, frozen=True)

    area_threshold: float = Field(STATED_THRESHOLD, gt=0, lt=1)
    sharpness: float = Field(
        2, gt=0, le=10, description="The odds of damage grow as the share to this power."
    )
    learned: bool = Field(False, description="Whether validation fruit set the threshold.")

    def odds(self, damaged: Floats) -> Floats:
        return ((damaged / self.area_threshold + _FLOOR) / (1 + _FLOOR)) ** self.sharpness

    def probabilities(self, shares: Floats, fine: Flags, sound: int) -> Floats:
        """The widest defect has those odds against the sound class, and others less, by their areas."""
        defects = np.where(fine, 0, shares + _FLOOR * self.area_threshold)
        scores = self.odds(shares[~fine].sum()) * defects / (defects.max() or 1)
        scores[sound] = 1
        return np.asarray(scores / scores.sum())

    @classmethod
    def learn(cls, damaged: Floats, is_sound: Flags) -> "Verdict":
        """The threshold of best balanced accuracy, in the middle of the widest gap that gives it."""
        if is_sound.all() or not is_sound.any():
            return cls()
        weights = np.where(is_sound, 1 / is_sound.sum(), 1 / (~is_sound).sum())
        # On a root scale, since sound fruit crowd near nothing and defects spread widely.
        roots = np.unique(np.sqrt(np.r_[0, damaged, _HIGHEST_TRIED]))
        tried = np.square((roots[1:] + roots[:-1]) / 2).clip(_LEAST_THRESHOLD, _HIGHEST_TRIED)
        errors = [round(weights @ ((damaged > threshold) == is_sound), 9) for threshold in tried]
        # Where all known defects are large, the gap's middle would let a small one pass.
        best = np.lexsort((-np.diff(roots), errors))[0]
        threshold = float(min(tried[best], max(4 * roots[best] ** 2, 2 * STATED_THRESHOLD)))

        def loss(verdict: Verdict) -> float:
            return float(weights @ np.log1p(verdict.odds(damaged) ** np.where(is_sound, 1, -1)))

        return min(
            (cls(area_threshold=threshold, sharpness=one, learned=True) for one in _SHARPNESSES), key=loss
        )
