"""A fruit's picture as the square that a CNN takes, and heat brought back onto the fruit."""

import cv2
import numpy as np
from numpy.typing import NDArray

from datasets.fruit import Fruit
from datasets.scans import Scan

Square = NDArray[np.float32]  # side, side, band; from 0 to 1

WINDOW = (0.005, 0.995)  # the quantiles of an X-ray that become black and white
LEAST_WINDOW = 0.02  # of its white, so that a blank X-ray's noise stays faint


def square_of(scan: Scan, fruit: Fruit, side: int) -> Square:
    """The fruit's box fills the square, so a photo and its X-ray line up whatever each camera's scale."""
    picture = scan.picture(side, fruit.box)
    square = cv2.resize(picture, (side, side)).reshape(side, side, -1).astype(np.float32, copy=False)
    if scan.modality == "xray":  # 8, 12 and 16 bits, at any exposure, then look alike
        low, high = np.quantile(square[::2, ::2], WINDOW).tolist()
        square = np.clip((square - low) / max(high - low, LEAST_WINDOW * high, 1e-6), 0, 1)
    if not scan.is_one_fruit:  # a neighbour's defect must not count
        square = square * cv2.resize(fruit.mask.astype(np.float32), (side, side))[..., None]
    return np.asarray(square, np.float32)


def heat_on(mask: NDArray[np.bool_], heat: NDArray[np.float32]) -> NDArray[np.float32]:
    """The size of the mask, with NaN off the fruit."""
    return np.where(mask, cv2.resize(heat, mask.shape[::-1]), np.float32("nan"))
