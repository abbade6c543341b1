import numpy as np
import pytest

from datasets.fruit import overlap
from datasets.segmentation import find_fruit
from datasets.simulator import simulate_tray
from tests.datasets.cubes import opened
from tests.datasets.scenes import SCENES, Scene, scan_of

# In raw counts nothing shows that these are grey, so they pass for fruit.
NEED_REFLECTANCE = {"a white plate", "nothing but a tray", "nothing but a white tile"}
PLAIN = [
    "bright on dark",
    "dark on bright",
    "touching in rows",
    "filling the frame",
    "a banana",
    "nothing on black",
]


def assert_found(scene, scan, least=0.88):
    found = find_fruit(scan)
    assert [fruit.position for fruit in found] == list(range(1, len(scene.truth) + 1))
    assert min(scene.overlaps(found), default=1) >= least


@pytest.mark.parametrize("name", SCENES)
def test_every_fruit_is_found_in_reading_order_in_a_scene_of(name):
    scene = SCENES[name]()
    assert_found(scene, scene.scan())


@pytest.mark.parametrize("name", sorted(SCENES.keys() - NEED_REFLECTANCE))
def test_raw_counts_with_no_references_and_no_wavelengths_do_as_well(name):
    scene = SCENES[name](seed=1)
    assert_found(scene, scan_of(scene.counts()), 0.85)


@pytest.mark.parametrize("name", [*PLAIN, "black fruit with shadows", "uneven light on black"])
@pytest.mark.parametrize("bands", [1, 3])
def test_few_bands_are_enough(name, bands):
    scene = SCENES[name](bands=bands)
    assert_found(scene, scan_of(scene.reflectance()))


@pytest.mark.parametrize("method", ["adaptive_red", "otsu", "iterative", "region_growing"])
@pytest.mark.parametrize("name", [name for name in PLAIN if name != "filling the frame"])
def test_each_classic_method_handles_plain_scenes(name, method):
    scene = SCENES[name]()
    assert_found(scene, scene.scan(segmentation=method), 0.85)


@pytest.mark.parametrize("background", [0.04, 0.85])
def test_the_adaptive_red_threshold_holds_for_red_and_green_fruit_together(background):
    scene = Scene(background).grid(2, 3, 24, ("red", "green")).lit(0.15)
    assert_found(scene, scene.scan(segmentation="adaptive_red"), 0.85)


@pytest.mark.parametrize("touching", [False, True])
def test_simulated_fruit_are_found_with_an_iou_of_at_least_nine_tenths(tmp_path, touching):
    for seed in range(4):
        tray = simulate_tray(seed, rows=2, columns=3, height=240, width=330, bands=24, touching=touching)
        found = find_fruit(opened(tray.write(tmp_path, "tray")[0]))
        assert min(overlap(*pair) for pair in zip(found, tray.fruit, strict=True)) >= 0.9


def test_the_cut_follows_the_edge_of_a_fruit_that_leans_over_its_neighbour():
    scene = Scene().fruit(80, 50, 30).fruit(80, 150, 30).fruit(80, 100, 30, "green")
    scene.truth.insert(1, scene.truth.pop())
    assert_found(scene, scene.scan(), 0.96)


@pytest.mark.parametrize("blank", [0, np.nan])
def test_a_background_that_other_software_removed_stays_background(blank):
    scene = SCENES["touching in rows"]()
    assert_found(
        scene, scan_of(np.where(scene.free[..., None], np.float32(blank), scene.reflectance())), 0.95
    )


def test_a_close_up_with_no_background_is_one_fruit_even_with_a_spot():
    scene = Scene().fruit(80, 100, 200)
    assert_found(scene, scene.paint(scene.oval(70, 90, 15) < 1, "rot").scan(), 1)


def test_a_large_scan_is_segmented_on_a_coarser_grid_and_placed_back():
    scene = Scene(height=1101, width=1001, bands=3).fruit(300, 300, 150).fruit(1000, 900, 160)
    scan = scan_of(scene.values)
    assert scan.sketch.step == 2
    assert_found(scene, scan, 0.97)
    box = find_fruit(scan)[1].box
    assert (box.rows.stop, box.columns.stop) == (1101, 1001)


def test_crumbs_are_dropped_unless_min_area_lets_them_in():
    scene = Scene().fruit(80, 60, 40).fruit(80, 150, 5)
    assert len(find_fruit(scene.scan())) == 1
    assert len(find_fruit(scene.scan(segmentation={"min_area": 40}))) == 2


def test_cutting_apart_can_be_turned_off():
    assert len(find_fruit(SCENES["touching in rows"]().scan(segmentation={"split_touching": False}))) == 2


def test_a_heap_with_no_necks_is_cut_along_its_dark_seams():
    scene = Scene()
    for y, x in ((62, 80), (62, 118), (95, 99)):
        scene.fruit(y, x, 28)
    assert_found(scene, scene.scan(), 0.85)


@pytest.mark.parametrize("rim", [0.45, 1])
def test_a_grey_fruit_is_told_from_a_shadow_as_sharp_as_itself(rim):
    scene = Scene(0.85)
    for x in (50, 140):
        scene.paint(scene.oval(88, x + 8, 26) < 1, 0.47).fruit(80, x, 26, 0.15, rim=rim)
    assert_found(scene, scene.scan(), 0.92)


def test_a_white_panel_that_touches_a_fruit_is_not_counted():
    scene = Scene().grid(1, 3, 24)
    assert_found(scene, scene.paint(scene.block(46, 40, 21, 56) & scene.free, 0.97).scan())
