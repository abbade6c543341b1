from functools import cache

import numpy as np
from numpy.testing import assert_array_equal

from datasets.name_pattern import read_name
from datasets.simulator.citrus import CITRUS_PATTERN, simulate_citrus, write_citrus
from tests.datasets.cubes import opened


@cache
def fruit(label):
    return [simulate_citrus(seed, label, side=64) for seed in range(60)]


def test_each_modality_misses_some_infested_fruit_but_together_they_miss_none():
    def shown(label):
        return {(bool(one.showing_damage("rgb")), bool(one.showing_damage("xray"))) for one in fruit(label)}

    assert shown("healthy") == {(False, False)}
    assert shown("early") == {(True, False), (False, True), (True, True)}
    assert shown("late") == {(False, True), (True, True)}


def test_early_damage_shows_in_some_xrays_and_from_one_side_that_may_be_any():
    for one in fruit("early"):
        holes = one.showing_damage("rgb")
        assert len(one.showing_damage("xray")) in (0, 2, 4)
        assert not any((angle + 180) % 360 in holes for angle in holes)
    assert len({angle for one in fruit("early") for angle in one.showing_damage("rgb")}) == 6


def test_damage_lies_on_the_fruit_and_darkens_the_image_where_the_truth_says():
    for sound, early in zip(fruit("healthy"), fruit("early"), strict=True):
        assert sound.views[0].fruit.sum() / early.views[0].fruit.sum() > 0.97  # the same fruit, but for that
        darker = []
        for view in early.views:
            if view.shows_damage:
                assert view.fruit[view.damage].mean() > 0.9
                shade = np.atleast_3d(view.image)[..., 0].astype(float)
                darker.append(shade[view.damage].min() < np.median(shade[view.fruit]))
        assert any(darker)


def test_written_files_fit_the_pattern_and_keep_the_xrays_depth(tmp_path):
    assert write_citrus(tmp_path, 2, seed=4, side=48) == {"C0004": "early", "C0005": "late"}
    path = tmp_path / "C0005_xray_060.png"
    assert read_name(CITRUS_PATTERN, path.name) == {"sample": "C0005", "modality": "xray", "view": "060"}
    assert_array_equal(opened(path).cube.raw()[..., 0], simulate_citrus(5, side=48).views[7].image)
