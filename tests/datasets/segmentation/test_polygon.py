import pytest

from datasets.fruit import Box
from datasets.segmentation import fruit_from_polygon
from tests.datasets.cubes import refused


def test_a_drawn_outline_is_x_then_y_and_is_cut_to_the_scan():
    fruit = fruit_from_polygon(3, [(10, 2), (90, 2), (90, 6), (10, 6)], height=20, width=40)
    assert (fruit.position, fruit.box, fruit.mask.all()) == (3, Box(top=2, left=10, height=5, width=30), True)


@pytest.mark.parametrize(
    "points",
    [
        [],
        "text",
        [(1, 1), (5, 5)],
        [(1, 1), (3, 3), (5, 5)],
        [(50, 50), (60, 50), (60, 60)],
        [(0, 0), (5, 0), (1e99, 5)],
    ],
)
def test_an_outline_that_encloses_nothing_is_refused(points):
    with refused("bad_outline"):
        fruit_from_polygon(1, points, 20, 40)
