import io

import numpy as np
from numpy.testing import assert_array_equal
from PIL import Image

from datasets.pictures import OUTLINE, mask_png, numbered_overlay
from datasets.segmentation import find_fruit
from tests.datasets.scenes import Scene

SCAN = Scene().grid(1, 2, 30, ("red", "green")).scan()


def test_the_preview_is_in_true_colour_and_no_larger_than_asked():
    preview = SCAN.preview()
    assert (preview[80, 50].argmax(), preview[80, 150].argmax()) == (0, 1)
    assert SCAN.preview(50).shape == (40, 50, 3)


def test_the_overlay_outlines_a_fruit_where_it_lies():
    overlay = np.asarray(numbered_overlay(SCAN, find_fruit(SCAN)[:1]))
    rows, columns = np.nonzero((overlay == OUTLINE).all(axis=2))
    scale = overlay.shape[1] / SCAN.width
    assert np.abs(np.hypot(rows / scale - 80, columns / scale - 50) - 30).max() < 3


def test_a_mask_picture_is_white_on_the_fruit():
    fruit = find_fruit(SCAN)[0]
    assert_array_equal(Image.open(io.BytesIO(mask_png(fruit))), fruit.mask * 255)


def test_the_overlay_of_a_long_belt_keeps_its_fruit_large_enough_to_see():
    assert numbered_overlay(Scene(height=5000, width=60, bands=1).scan(), []).size == (60, 5000)
