import numpy as np
import pytest

from mlmodels.pixelwise.class_map import ClassMap
from mlmodels.pixelwise.figures import pixel_figures
from mlmodels.pixelwise.verdict import Verdict, harmless

DOWN, ACROSS = np.indices((120, 90))
RADIUS = np.hypot((DOWN - 59.5) / 60, (ACROSS - 44.5) / 45)
FRUIT = RADIUS < 1
BRUISE, GLARE, HALO = (np.hypot(DOWN - 50, ACROSS - 30) < radius for radius in (10, 8, 9.5))


def damaged_share(damage, usable=FRUIT, sound=1):
    found = ClassMap(np.float32([damage, ~damage]), FRUIT).cleaned(usable, np.array([False, True]), sound)
    return found.shares[0]


def test_a_bruise_keeps_its_area_and_a_fruit_that_is_all_damage_stays_so():
    assert damaged_share(BRUISE) == pytest.approx(BRUISE.sum() / FRUIT.sum(), rel=0.03)
    assert damaged_share(FRUIT, FRUIT & ~GLARE) == 1


def test_glare_with_its_halo_the_rim_and_specks_are_no_damage():
    specks = (DOWN % 12 < 3) & (ACROSS % 12 < 3)
    assert damaged_share(HALO, FRUIT & ~GLARE) == 0
    assert damaged_share(RADIUS > 0.97) == 0
    assert damaged_share(specks) == 0
    assert damaged_share(specks, sound=None) > 0.02  # grains of fat are no false alarm


def test_a_pixel_that_could_be_either_defect_goes_by_the_extent_of_the_damage():
    frost_only, fine = np.array([False, True, False]), np.array([False, False, True])
    for damage, chances, name in (BRUISE, [0.3, 0.7, 0], 0), (FRUIT, [0.7, 0.3, 0], 1):
        planes = np.where(damage, np.float32(chances)[:, None, None], np.float32(fine)[:, None, None])
        assert (ClassMap(planes, FRUIT).by_extent(frost_only, fine).classes[damage] == name).all()


def test_the_threshold_parts_sound_fruit_from_damaged_and_the_answer_turns_there():
    shares = np.array([0, 0, 0.01, 0.04, 0.09, 0.2, 0.3])
    verdict = Verdict.learn(shares, shares < 0.05)
    assert (verdict.area_threshold, verdict.learned) == (pytest.approx(0.0625), True)
    fine = harmless(["bruise", "Stem", "sound"], "sound")
    for bruise, answer in (0.062, 2), (0.063, 0):
        assert verdict.probabilities(np.array([bruise, 0.3, 0.7 - bruise]), fine, 2).argmax() == answer


def test_large_defects_alone_do_not_teach_that_a_small_one_is_harmless():
    assert Verdict.learn(np.array([0, 0, 0.8, 0.9]), np.array([1, 1, 0, 0], bool)).area_threshold == 0.02


def test_pixel_figures_add_fruit_up():
    figures = pixel_figures([{"a": {"a": 6, "b": 2}}, {"a": {"a": 2}, "b": {"a": 10, "b": 20}}])
    assert (figures.pixels, figures.accuracy) == (40, 0.7)
    assert figures.balanced_accuracy == pytest.approx((0.8 + 2 / 3) / 2)
    assert (figures.by_class["a"].iou, figures.by_class["b"].precision) == (0.4, 20 / 22)
