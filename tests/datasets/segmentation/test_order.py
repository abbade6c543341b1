import pytest

from datasets.segmentation import find_fruit
from tests.datasets.scenes import Scene


@pytest.mark.parametrize("skew", [-12, -5, 5, 12])
def test_a_skewed_tray_is_numbered_row_by_row(skew):
    scene = Scene(height=200, width=300).grid(3, 7, 13, pitch=(38, 38), skew=skew)
    assert min(scene.overlaps(find_fruit(scene.scan()))) > 0.9


@pytest.mark.parametrize(
    "empty", [(1,), (6,), (12,), (1, 2, 3, 4), (5, 6, 7, 8), (4, 8, 12), (2, 3, 5, 8, 9, 12)]
)
@pytest.mark.parametrize("skew", [0, 5])
def test_an_empty_cup_does_not_shift_the_numbers(empty, skew):
    scene = Scene().grid(3, 4, 16, pitch=(48, 46), skew=skew, skip=empty)
    found = find_fruit(scene.scan(tray_grid="3x4"))
    assert [fruit.position for fruit in found] == [cup for cup in range(1, 13) if cup not in empty]
    assert min(scene.overlaps(found)) > 0.9


def test_a_lone_fruit_takes_the_number_of_its_cup():
    scene = Scene().grid(2, 2, 25, skip=(1, 2, 4))
    assert [fruit.position for fruit in find_fruit(scene.scan(tray_grid="2x2"))] == [3]
