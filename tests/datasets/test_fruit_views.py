from pathlib import PurePath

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


@pytest.mark.parametrize(
    ("files", "pattern", "groups"),
    [
        ("7_x.png 8_x.png 7_y.png stray.png", "{sample}_{view}", [[0, 2], [1], [3]]),
        ("7_front.png 8_front.png 7_back.png stray.png", None, [[0, 2], [1], [3]]),
        ("mon/7_front.png tue/7_back.png", None, [[0], [1]]),
        ("a/IMG1.png a/IMG2.png b/IMG3.png b/IMG4.png b/IMG5.png", None, [[0, 1], [2], [3], [4]]),
        ("plum.zip pear.zip", None, [[0], [1]]),
    ],
)
def test_a_folder_is_grouped_by_the_pattern_then_by_sides_then_by_folders(files, pattern, groups):
    captures = [(file.removesuffix(".png"), PurePath(file)) for file in files.split()]
    assert by_fruit(captures, pattern, most_unnamed=2) == groups
