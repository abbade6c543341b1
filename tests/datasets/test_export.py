from numpy.testing import assert_allclose

from datasets.checks import survey
from datasets.export import write_envi_crop
from datasets.segmentation import find_fruit
from tests.datasets.cubes import opened
from tests.datasets.scenes import Scene


def test_an_exported_crop_comes_back_as_the_same_fruit(tmp_path):
    scan = Scene().fruit(80, 100, 30, long=1.5, turn=30).scan()
    crop = scan.crop(find_fruit(scan)[0])
    again = opened(write_envi_crop(crop, tmp_path / "fruit.hdr"))
    found = survey(again)
    assert (again.units, found.checks) == ("reflectance", [])
    assert_allclose(again.wavelengths_nm, scan.wavelengths_nm)
    assert_allclose(found.mean_spectra, [crop.mean_spectrum()], atol=2e-3)
