import numpy as np
import pytest
from PIL import Image

from datasets.fruit import fruit_from_mask, overlap
from datasets.local_captures import find_captures
from datasets.scans import open_scan
from datasets.segmentation import find_fruit
from datasets.simulator.citrus import simulate_citrus
from tests.datasets.cubes import opened
from tests.real_data import REAL_DATA, needs_real_data

DOWN, ACROSS = np.mgrid[:240, :400]


def disc(top, left, radius):
    return np.hypot(DOWN - top, ACROSS - left) < radius


def painted(folder, background, *layers):
    values = np.random.default_rng(0).normal(background, 2, (240, 400, 3))
    for mask, colour in layers:
        values[mask] = colour
    Image.fromarray(values.clip(0, 255).astype(np.uint8)).save(folder / "x.png")
    return folder / "x.png"


@pytest.mark.parametrize("background", [(15, 15, 15), (240, 240, 240), (30, 60, 190)])
@pytest.mark.parametrize("skin", [(190, 30, 30), (110, 170, 40)])
def test_a_fruit_on_a_backdrop_is_outlined_with_its_rotten_spot(tmp_path, background, skin):
    fruit = disc(110, 250, 80)
    (found,) = find_fruit(
        opened(painted(tmp_path, background, (fruit, skin), (disc(110, 290, 30), (50, 30, 20))))
    )
    assert overlap(found, fruit_from_mask(1, fruit)) > 0.93


def test_a_rotten_spot_in_a_close_up_is_not_taken_for_the_fruit(tmp_path):
    (found,) = find_fruit(opened(painted(tmp_path, (190, 40, 40), (disc(110, 250, 50), (70, 45, 30)))))
    assert found.mask.shape == (240, 400)


def test_a_photo_is_one_fruit_unless_the_settings_say_that_it_shows_trays(tmp_path):
    path = painted(tmp_path, (0, 0, 0), *((disc(120, left, 45), (220, 130, 20)) for left in (80, 200, 320)))
    settings = [{}, {"segmentation": "adaptive_red"}, {"photos_show": "trays"}, {"tray_grid": "1x3"}]
    assert [len(find_fruit(opened(path, **one))) for one in settings] == [1, 1, 3, 3]


@pytest.mark.parametrize(("seed", "side"), [(0, 128), (1, 128), (10003, 224)])
def test_simulated_citrus_are_outlined_in_every_view(tmp_path, seed, side):
    citrus = simulate_citrus(seed, side=side)
    for view, path in zip(citrus.views, citrus.write(tmp_path, "a"), strict=True):
        (found,) = find_fruit(opened(path))
        assert overlap(found, fruit_from_mask(1, view.fruit)) > 0.88


@needs_real_data
@pytest.mark.parametrize(("folder", "least_area"), [("xray-fishbones", 1), ("avocado", 0.45)])
def test_real_patches_and_tight_crops_are_not_cut_down_to_a_bone_or_a_highlight(folder, least_area):
    for scan in map(open_scan, find_captures([REAL_DATA / "photos" / folder])):
        (found,) = find_fruit(scan)
        assert found.mask.sum() >= least_area * scan.height * scan.width, scan.name
