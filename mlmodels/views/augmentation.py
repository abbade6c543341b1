"""The study's augmentations: rotation, shear, shift, brightness and sharpness."""

from collections.abc import Sequence

import cv2
import numpy as np

from mlmodels.views.framing import Square

_DEGREES, _SHEAR, _SHIFT = 20, 0.12, 0.05
_BRIGHTNESS, _SHARPNESS = 0.12, 0.5


def augmented(pair: Sequence[Square], random: np.random.Generator) -> list[Square]:
    """One view's pictures. They move as one, but each camera has its own brightness and sharpness."""
    side = len(pair[0])
    angle, shear = np.radians(random.uniform(-_DEGREES, _DEGREES)), random.uniform(-_SHEAR, _SHEAR)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) @ [[1, shear], [0, 1]]
    middle = np.full(2, (side - 1) / 2)
    move = np.column_stack([turn, middle - turn @ middle + side * random.uniform(-_SHIFT, _SHIFT, 2)])
    changed = []
    for picture in pair:
        moved = cv2.warpAffine(picture, move, (side, side), borderMode=cv2.BORDER_REFLECT)
        gain, sharper = 1 + random.uniform(-_BRIGHTNESS, _BRIGHTNESS), random.uniform(-_SHARPNESS, _SHARPNESS)
        lit = cv2.addWeighted(moved, gain * (1 + sharper), cv2.blur(moved, (3, 3)), -gain * sharper, 0)
        changed.append(np.clip(lit, 0, 1, dtype=np.float32).reshape(picture.shape))
    return changed
