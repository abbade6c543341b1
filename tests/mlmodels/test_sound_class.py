import pytest

from mlmodels.sound_class import sound_class


@pytest.mark.parametrize(
    ("target", "classes", "expected"),
    [
        ("defect", ["Bruised", "Healthy", "unhealthy"], "Healthy"),
        ("state", ["damaged", "not_damaged"], "not_damaged"),
        ("类别", ["健康", "碰伤"], "健康"),
        ("Bruised?", ["yes", "no"], "no"),
        ("infection", ["0", "1", "2"], "0"),
        ("is_healthy", ["TRUE", "FALSE"], "TRUE"),
        ("undamaged", ["yes", "no"], "yes"),
        ("defect_free", ["yes", "no"], None),
        ("ripe", ["yes", "no"], None),
        ("grade", ["good", "ok", "bad"], None),
    ],
)
def test_the_sound_class_is_known_by_its_name_and_never_guessed(target, classes, expected):
    assert sound_class(target, classes, None) == expected


def test_a_chosen_class_wins():
    assert sound_class("grade", ["A", "good"], "A") == "A"
