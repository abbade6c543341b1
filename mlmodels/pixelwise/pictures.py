"""Small pictures for a report, kept in its findings as data URLs. Light."""

import base64
from collections.abc import Sequence
from typing import Any, TypedDict

import cv2
import numpy as np
from numpy.typing import NDArray

from mlmodels.pixelwise.surface import Mask
from mlmodels.pixelwise.verdict import harmless

Picture = NDArray[np.uint8]  # height, width, RGB

SIDE = 160
SOUND_GREY = (150, 156, 162)
# Okabe and Ito's, with the most alarming first.
_COLOURS = [(213, 94, 0), (0, 114, 178), (240, 228, 66), (204, 121, 167), (0, 158, 115), (86, 180, 233)]


class Tile(TypedDict):
    label: str
    image: str


def class_colours(classes: Sequence[str], sound: str | None) -> NDArray[np.uint8]:
    """(class, RGB). Sound skin is grey, and parts such as the stem get the colours that defects leave."""
    order = [
        index for index in np.argsort(harmless(classes, sound), kind="stable") if classes[index] != sound
    ]
    colours = np.full((len(classes), 3), SOUND_GREY, np.uint8)
    for place, index in enumerate(order):
        colours[index] = np.array(_COLOURS[place % len(_COLOURS)]) * 0.6 ** (place // len(_COLOURS))
    return colours


def stretched(values: NDArray[Any], mask: Mask | None = None) -> Picture:
    """One plane or three, from dark to light, and white off the `mask`."""
    planes = np.atleast_3d(values)
    low, high = np.quantile(planes if mask is None else planes[mask], [0.02, 0.98])
    shades = 255 * ((planes - low) / (high - low or 1)).clip(0, 1) * np.ones(3)
    return (shades if mask is None else np.where(mask[..., None], shades, 255)).astype(np.uint8)


def tile(label: str, picture: Picture) -> Tile:
    scale = SIDE / max(picture.shape[:2])
    size = [max(1, round(side * scale)) for side in picture.shape[1::-1]]
    fitted = cv2.resize(picture, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_NEAREST)
    encoded = cv2.imencode(".png", cv2.cvtColor(fitted, cv2.COLOR_RGB2BGR))[1].tobytes()
    return Tile(label=label, image=f"data:image/png;base64,{base64.b64encode(encoded).decode()}")
