import numpy as np
import pytest
from numpy.testing import assert_allclose

from datasets.checks import survey
from tests.datasets.calibration.rig import Rig
from tests.datasets.cubes import codes
from tests.datasets.scenes import MIXED, Scene

PANELS = {
    "a tile": lambda scene: scene.block(25, 40, 30, 50),
    "a turned tile": lambda scene: scene.block(135, 150, 24, 40, 20),
    "a strip across the view": lambda scene: scene.block(10, 100, 22, 300),
    "a strip down the side": lambda scene: scene.block(80, 3, 300, 12),
    "a disc": lambda scene: scene.oval(26, 120, 20) < 1,
    "a small tile against a fruit": lambda scene: scene.block(50, 100, 13, 13),
}


def rig_with(folder, panel=None, white=1.0, background=0.04, materials=MIXED, **fruit):
    scene = Scene(background)
    if panel:
        scene.paint(PANELS[panel](scene), white)
    rig = Rig(folder, scene.grid(1, 3, 23, materials, **fruit))
    rig.lamp = np.linspace(1500, 3300, scene.bands)
    rig.raw, rig.white = rig.expose(scene.reflectance(blur=0)), None
    return rig


def assert_calibrated(rig, **settings):
    found = survey(rig.open(**settings))
    assert (len(found.fruit), found.checks) == (3, [])
    assert_allclose(
        found.mean_spectra, [rig.truth[mask].mean(axis=0) for mask in rig.scene.truth], atol=0.015
    )


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("background", [0.04, "blue", 0.75])
def test_the_panel_is_found_wherever_it_lies_and_is_never_a_fruit(tmp_path, panel, background):
    assert_calibrated(rig_with(tmp_path, panel, background=background), white_panel="auto")


def test_a_grey_panel_is_found_and_its_reflectance_applied(tmp_path):
    assert_calibrated(rig_with(tmp_path, "a disc", 0.5), white_panel="auto", panel_reflectance=0.5)


def test_a_panel_can_be_given_as_a_box(tmp_path):
    assert_calibrated(rig_with(tmp_path, "a tile"), white_panel=[12, 17, 26, 46])


def test_the_panel_is_no_fruit_when_references_calibrate_the_scan(tmp_path):
    rig = rig_with(tmp_path, "a disc", 0.6)
    rig.white = rig.flat(1)
    assert_calibrated(rig, white_panel="auto")


@pytest.mark.parametrize("fruit", [{}, {"materials": ("yellow",), "rim": 1}, {"background": 0.85}])
def test_no_fruit_or_table_is_taken_for_a_panel_that_is_missing(tmp_path, fruit):
    scan = rig_with(tmp_path, **fruit).open(white_panel="auto")
    assert (scan.units, codes(scan.checks)) == ("counts", ["no_white_panel"])


@pytest.mark.parametrize("box", [[120, 10, 20, 20], [50, 0, 60, 60], [500, 0, 5, 5]])
def test_a_box_that_misses_the_panel_fails_a_check(tmp_path, box):
    assert codes(rig_with(tmp_path, "a tile").open(white_panel=box).checks) == ["no_white_panel"]


def test_a_saturated_panel_is_not_used_and_is_still_no_fruit(tmp_path):
    scan = rig_with(tmp_path, "a disc", 1.4).open(white_panel="auto")
    found = survey(scan)
    assert (scan.units, codes(found.checks), len(found.fruit)) == ("counts", ["saturated_reference"], 3)
