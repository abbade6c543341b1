from itertools import permutations

import pytest

from datasets.views import ordered_views, view_key


@pytest.mark.parametrize(
    "views",
    [
        ["0", "060", "120deg", "180°", "-60"],
        ["back", "Front", "stem"],
        ["side2", "side10"],
        ["7.5", "90", "", "top"],
    ],
)
def test_views_go_by_angle_and_then_by_name_whatever_order_they_came_in(views):
    assert {tuple(ordered_views(order)) for order in permutations(views)} == {tuple(views)}


def test_spellings_of_one_view_are_one():
    assert len({view_key(view) for view in ("60", "060", "60deg", "60 Degrees", "angle60", "60.0°")}) == 1
    assert ordered_views(["front", "Front", "60", "060"]) == ["060", "Front"]
