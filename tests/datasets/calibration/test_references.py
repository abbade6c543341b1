import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.datasets.calibration.rig import Rig
from tests.datasets.cubes import codes, opened, values_of


@pytest.fixture
def rig(tmp_path):
    return Rig(tmp_path)


def assert_true_to(scan, reflectance, tolerance=1e-3):
    assert (scan.units, scan.checks) == ("reflectance", [])
    assert_allclose(values_of(scan), reflectance, atol=tolerance)


def test_references_give_back_the_true_reflectance(rig):
    assert_true_to(rig.open(), rig.truth)


def test_line_references_are_averaged_even_with_as_many_lines_as_the_scan(rig):
    rig.white = rig.flat(1, 60)
    rig.white[::2] += 200
    rig.white[1::2] -= 200
    assert_true_to(rig.open(), rig.truth)


def test_frame_references_apply_for_each_pixel(rig):
    light = np.linspace(0.5, 1, 60)[:, None, None]
    rig.raw, rig.white, rig.dark = rig.expose(rig.truth * light), rig.expose(light), rig.flat(0, 60)
    assert_true_to(rig.open(reference_mode="frame"), rig.truth, 2e-3)


def test_a_count_below_the_dark_is_slightly_negative_and_nothing_is_clipped(rig):
    rig.raw[0, 0], rig.raw[0, 1] = rig.offset[0] - 2, rig.flat(1.15)[0, 1]
    values = values_of(rig.open())
    assert_allclose(values[0, 0], -2 / rig.lamp[0], rtol=1e-2)
    assert_allclose(values[0, 1], 1.15, atol=1e-3)


@pytest.mark.parametrize("above_dark", [-3, 0, 1])
def test_where_white_is_not_above_dark_the_neighbours_stand_in(rig, above_dark):
    for element in (np.s_[22, 12], np.s_[26, :], np.s_[:, 13]):
        rig.white[:, *element] = rig.offset[element] + above_dark
    assert_true_to(rig.open(), rig.truth, 0.15)


def test_the_whites_own_reflectance_is_a_number_or_a_curve(rig):
    rig.white = rig.flat(0.5)
    assert_true_to(rig.open(panel_reflectance=0.5), rig.truth)
    rig.white = rig.expose(np.interp(rig.scene.wavelengths_nm, (400, 1000), (0.6, 0.9))[None, None])
    assert_true_to(rig.open(panel_reflectance=[[400, 0.6], [1000, 0.9]]), rig.truth)


def test_reflectance_is_not_corrected_twice(rig):
    rig.raw = rig.truth
    scan = rig.open()
    assert_true_to(scan, rig.truth, 0)
    assert "twice" in " ".join(scan.notes)


def test_counts_saved_as_fractions_are_still_corrected(rig):
    rig.raw, rig.white, rig.dark = (np.float32(counts / 4095) for counts in (rig.raw, rig.white, rig.dark))
    assert_true_to(rig.open(), rig.truth)


def test_reflectance_in_percent_is_read_by_its_setting(rig):
    rig.raw, rig.white, rig.dark = rig.truth * 100, None, None
    assert rig.open().units == "counts"
    assert_true_to(rig.open(reflectance_scale=100), rig.truth)


UNUSABLE = {
    "swapped": ("swapped_references", lambda rig: {"white": rig.dark, "dark": rig.white}),
    "lamp off": ("weak_reference", lambda rig: {"white": rig.dark + 2}),
    "narrower": ("reference_mismatch", lambda rig: {"white": rig.white[:, 1:]}),
    "fewer bands": ("reference_mismatch", lambda rig: {"dark": rig.dark[..., 1:]}),
    "no white": ("no_references", lambda rig: {"white": None}),
}


def assert_in_counts(scan, rig, code):
    assert (scan.units, codes(scan.checks)) == ("counts", [code])
    assert_array_equal(values_of(scan), rig.raw)


@pytest.mark.parametrize("fault", UNUSABLE)
def test_unusable_references_fail_a_check_and_the_scan_stays_in_counts(rig, fault):
    code, change = UNUSABLE[fault]
    vars(rig).update(change(rig))
    assert_in_counts(rig.open(), rig, code)


@pytest.mark.parametrize("key", ["tint", ";Exposure (ms)"])
def test_another_exposure_without_its_own_dark_is_not_corrected(rig, key):
    scan = rig.open({"": f"{key} = 20", "WHITEREF_": f"{key} = 10", "DARKREF_": f"{key} = 20"})
    assert_in_counts(scan, rig, "exposure_mismatch")


def test_line_references_cannot_serve_as_frames(rig):
    assert_in_counts(rig.open(reference_mode="frame"), rig, "reference_mismatch")


def test_a_truncated_reference_does_not_cost_the_scan(rig):
    rig.open()
    (rig.folder / "WHITEREF_tray.raw").write_bytes(b"cut")
    assert_in_counts(opened(rig.folder), rig, "unreadable_reference")


@pytest.mark.parametrize(("brightness", "code"), [(0.04, "weak_reference"), (1.6, "saturated_reference")])
def test_a_poor_white_fails_a_check(rig, brightness, code):
    rig.white = rig.flat(brightness)
    assert codes(rig.open().checks) == [code]


def test_a_missing_dark_fails_a_check(rig):
    rig.dark = None
    assert codes(rig.open().checks) == ["no_dark_reference"]
