import pytest

from datasets.captures import Capture
from datasets.fruit_views import by_fruit, views_of_one_fruit
from datasets.problems import InputError


def views(names, pattern=None, **options):
    found = views_of_one_fruit([Capture(name, ()) for name in names], pattern, **options)
    return [(view, capture.name) for view, capture in found]


def test_the_pattern_names_the_views_and_angles_order_them():
    assert views(["7_120", "7_0", "7_60"], "{sample}_{view}") == [
        ("0", "7_0"),
        ("60", "7_60"),
        ("120", "7_120"),
    ]


@pytest.mark.parametrize("names", [["12a", "12b"], ["f3_back", "f3_front"], ["7_0", "7_90"]])
def test_names_that_differ_only_by_a_side_are_one_fruit(names):
    found = views(names[::-1])
    assert [name for _, name in found] == names
    assert len({view for view, _ in found}) == 2


@pytest.mark.parametrize(
    ("names", "pattern"),
    [(["7_front", "8_back"], "{sample}_{view}"), (["7_d1_a", "7_d2_b"], "{sample}_{timepoint}_{view}")],
)
def test_what_the_pattern_calls_two_fruit_or_days_is_never_merged(names, pattern):
    with pytest.raises(InputError, match="different fruit or days"):
        views(names, pattern, given=["a", "b"], most_unnamed=12)


def test_names_that_say_nothing_are_one_fruit_only_as_far_as_the_model_has_views():
    names = ["IMG_0412", "IMG_0413", "IMG_0414"]
    assert [view for view, _ in views(names, most_unnamed=3)] == ["1", "2", "3"]
    assert [view for view, _ in views(names, given=["c", "b", "a"])] == ["a", "b", "c"]
    with pytest.raises(InputError, match="different fruit"):
        views(names, most_unnamed=2)


@pytest.mark.parametrize("form", ["{}_{}", "f1_{}_{}", "{}/shot{}", "{}{}"])
def test_a_photo_pairs_with_its_xray(form):
    names = {form.format(modality, angle): angle for modality in ("xray", "rgb") for angle in (60, 0, 120)}
    assert len({(view, names[name]) for view, name in views(names, most_unnamed=6)}) == 3
    assert len({view for view, _ in views(names, most_unnamed=6)}) == 3


def test_a_folder_is_grouped_only_by_what_the_pattern_states():
    names = ["7_front", "8_front", "7_back", "stray"]
    assert by_fruit(names, "{sample}_{view}") == [[0, 2], [1], [3]]
    assert by_fruit(names, None) == [[0], [1], [2], [3]]
