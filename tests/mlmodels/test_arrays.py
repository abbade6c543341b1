import numpy as np
import pytest

from datasets.problems import InputError
from datasets.scan_settings import ScanSettings
from mlmodels.arrays import photo_scan
from tests.mlmodels.orchard import WAVELENGTHS, crops_in, orchard, trained, tray_of

LAMP = np.linspace(20000, 30000, len(WAVELENGTHS))


@pytest.fixture
def tray(tmp_path):
    scan = tray_of(crops_in(orchard("number", 3, seed=1)), tmp_path)
    return scan.cube.measured(), [one.value for one in trained("pls", "number")[0].predict(scan).results]


def brix(array, model=None, **given):
    model = model or trained("pls", "number")[0]
    return [one.value for one in model.predict(array, **{"wavelengths_nm": WAVELENGTHS} | given).results]


def test_reflectance_gives_the_answers_of_its_file_whatever_the_files_of_training_held(tray):
    reflectance, expected = tray
    files = {"band_axis": "first", "units": "reflectance", "reflectance_scale": 10000}
    assert len(expected) == 3
    assert brix(reflectance) == brix(reflectance, trained("pls", "number")[0].amended(scan_settings=files))
    assert brix(reflectance) == pytest.approx(expected)
    assert brix(reflectance[..., ::-1], wavelengths_nm=WAVELENGTHS[::-1]) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("shape", [(), (60,), (4, 60)])
def test_raw_counts_are_calibrated_by_a_spectrum_a_line_or_lines(tray, shape):
    reflectance, expected = tray
    white, dark = (np.broadcast_to(level, (*shape, len(LAMP))) for level in (LAMP + 500, LAMP * 0 + 500))
    raw = (500 + reflectance * LAMP).round().astype(np.uint16)
    assert brix(raw, white=white, dark=dark) == pytest.approx(expected, abs=0.01)


def test_what_cannot_be_read_rightly_is_refused(tray):
    reflectance, _ = tray
    raw = (reflectance * LAMP).astype(np.uint16)
    for array, given, code in (
        (raw, {}, "wrong_units"),
        (raw, {"white": np.ones((7, len(LAMP))) * LAMP}, "wrong_units"),
        (reflectance, {"wavelengths_nm": None}, "wrong_bands"),
        (reflectance.transpose(0, 2, 1), {}, "bad_wavelengths"),
        (reflectance[0], {}, "not_a_cube"),
    ):
        with pytest.raises(InputError) as refusal:
            brix(array, **given)
        assert refusal.value.code == code


def test_an_array_is_a_photo_or_an_x_ray_by_its_colour():
    colour = np.random.default_rng(0).integers(0, 256, (9, 7, 3), np.uint8)
    photo, xray = (photo_scan(values, ScanSettings()) for values in (colour, colour[..., 0]))
    assert (photo.modality, xray.modality) == ("rgb", "xray")
    np.testing.assert_allclose(photo.picture(), colour / 255, atol=1e-6)
