import numpy as np
import pytest
from numpy.testing import assert_allclose

from datasets.checks import survey
from tests.datasets.calibration.rig import Rig
from tests.datasets.cubes import codes
from tests.datasets.scenes import SCENES, Scene, scan_of


@pytest.fixture
def rig(tmp_path):
    return Rig(tmp_path)


def test_a_sound_scan_fails_no_check_and_each_fruit_has_its_true_spectrum(rig):
    found = survey(rig.open(), expected_wavelengths_nm=rig.scene.wavelengths_nm + 0.1)
    assert found.checks == []
    assert_allclose(found.mean_spectra, [rig.truth[mask].mean(axis=0) for mask in rig.scene.truth], atol=0.01)


@pytest.mark.parametrize("glare", [4095, "unsaturated"])
def test_a_little_glare_fails_no_check_and_stays_out_of_the_spectrum(rig, glare):
    spot = np.s_[28:32, 20:24]
    rig.raw[spot] = glare if glare == 4095 else rig.flat(1.15)[:, 20:24]
    scan = rig.open()
    found = survey(scan)
    fruit, crop = found.fruit[0], scan.crop(found.fruit[0])
    assert found.checks == []
    assert np.count_nonzero(crop.mask & ~crop.usable) == 16
    assert_allclose(
        found.mean_spectra[0], rig.truth[fruit.box.rows, fruit.box.columns][crop.usable].mean(0), atol=1e-3
    )
    assert_allclose(found.mean_spectra[0], crop.mean_spectrum(), atol=1e-5)


@pytest.mark.parametrize(("scale", "level"), [(1, 4095), (1, 4094), (4, 16383), (16, 65520), (16, 65535)])
@pytest.mark.parametrize("with_references", [True, False])
def test_saturation_is_caught_at_each_sensors_own_level(rig, scale, level, with_references):
    rig.raw, rig.white, rig.dark = (counts * scale for counts in (rig.raw, rig.white, rig.dark))
    rig.raw[22:38, 60:76, 15:18] = level
    rig.white = rig.white if with_references else None
    (check,) = [one for one in survey(rig.open()).checks if one.code != "no_references"]
    assert (check.code, check.detail[:8]) == ("saturation", "Fruit 2:")


def test_a_stated_ceiling_is_the_saturation_level(rig):
    rig.raw[22:38, 60:76, 15] = 3600
    assert codes(survey(rig.open({"": "ceiling = 3600"})).checks) == ["saturation"]


def test_an_element_stuck_at_full_scale_is_dead_not_saturated(rig):
    for counts in (rig.raw, rig.white, rig.dark):
        counts[:, 18:26, 7] = 4095
    assert survey(rig.open()).checks == []


def test_a_white_from_a_dimmer_lamp_gives_implausible_reflectance(rig):
    rig.white = rig.flat(0.3)
    assert codes(survey(rig.open()).checks) == ["implausible_reflectance"]


def test_a_fruit_cut_by_the_edge_is_named():
    (check,) = survey(SCENES["cut by the edge"]().scan()).checks
    assert (check.code, check.detail[:8]) == ("cut_by_edge", "Fruit 1:")


@pytest.mark.parametrize("scene", [SCENES["filling the frame"](), Scene().fruit(30, 100, 30.2)])
def test_a_fruit_that_only_reaches_the_edge_is_not_cut(scene):
    assert survey(scene.scan()).checks == []


def test_an_empty_tray_says_so():
    assert codes(survey(Scene().scan()).checks) == ["no_fruit"]


@pytest.mark.parametrize("change", [lambda nm: nm + 10, lambda nm: nm[1:]])
def test_wavelengths_unlike_the_datasets_fail_a_check(rig, change):
    found = survey(rig.open(), expected_wavelengths_nm=change(rig.scene.wavelengths_nm))
    assert codes(found.checks) == ["wavelengths_differ"]


def test_more_fruit_than_cups_fail_a_check():
    assert codes(survey(SCENES["bright on dark"]().scan(tray_grid="2x2")).checks) == ["tray_grid_mismatch"]


@pytest.mark.parametrize("shape", [(1, 1, 1), (1, 40, 3), (40, 1, 3), (2, 2, 2), (5, 7, 200), (64, 64, 5)])
@pytest.mark.parametrize(
    "method", ["auto", "adaptive_red", "otsu", "iterative", "region_growing", "whole_frame"]
)
@pytest.mark.filterwarnings("error")
def test_any_readable_cube_can_be_surveyed_and_previewed(shape, method):
    noise = np.random.default_rng(0).random(shape, np.float32)
    for values in (
        noise,
        noise * 0,
        noise * 0 + 7,
        noise * np.nan,
        -noise,
        noise * 1e30,
        np.uint8(noise * 255),
    ):
        scan = scan_of(values, segmentation=method, white_panel="auto", tray_grid="2x2")
        assert np.isfinite(survey(scan).mean_spectra).all()
        assert scan.preview().shape == (*shape[:2], 3)


def test_fruit_left_in_one_outline_are_reported_but_one_large_fruit_is_not():
    def small(scene):
        return scene.fruit(30, 40, 18).fruit(30, 100, 18).fruit(30, 160, 18)

    pair = small(Scene()).fruit(110, 80, 19).fruit(110, 115, 19)
    (check,) = survey(pair.scan(segmentation={"split_touching": False})).checks
    assert (check.code, check.detail[:8]) == ("fruit_not_parted", "Fruit 4:")
    assert survey(small(Scene()).fruit(110, 100, 40).scan()).checks == []


def test_lines_that_the_camera_dropped_stay_out_of_the_spectrum(rig):
    rig.raw[29:31] = 0
    rig.scene.truth[0][29:31] = False
    assert_allclose(survey(rig.open()).mean_spectra[0], rig.truth[rig.scene.truth[0]].mean(axis=0), atol=0.01)


def test_a_saturated_white_is_caught_also_when_saved_as_floats(rig):
    rig.white = rig.flat(1.4).astype(np.float32)
    assert codes(survey(rig.open()).checks) == ["saturated_reference"]
