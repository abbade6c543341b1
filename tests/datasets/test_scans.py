import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose

from datasets.checks import survey
from datasets.fruit import Box, Fruit
from datasets.pictures import numbered_overlay
from datasets.segmentation import fruit_from_polygon
from tests.datasets.cubes import opened, refused, values_of, write_cube
from tests.datasets.scenes import Scene


def test_a_two_gigabyte_scan_is_surveyed_and_pictured_in_under_500_megabytes(tmp_path):
    height, width, bands = 4000, 1000, 256
    header = write_cube(
        tmp_path / "big.hdr", np.zeros((1, width, bands), "u2"), "reflectance scale factor = 1000"
    )
    header.write_text(header.read_text().replace("lines = 1\n", f"lines = {height}\n"))
    data = np.memmap(tmp_path / "big.raw", "u2", "w+", shape=(height, bands, width))  # sparse where unwritten
    data[500:560, :, 300:380] = 600
    whole = fruit_from_polygon(1, [(0, 0), (width, 0), (width, height), (0, height)], height, width)
    tracemalloc.start()
    try:
        scan = opened(header)
        found = survey(scan)
        numbered_overlay(scan, found.fruit)
        spectrum = scan.mean_spectrum(whole)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        (tmp_path / "big.raw").unlink()
    assert peak < 500e6
    assert [fruit.box for fruit in found.fruit] == [Box(500, 300, 60, 80)]
    assert_allclose(spectrum, 0.6 * 60 * 80 / (height * width), rtol=1e-4)


def test_a_fruit_outside_the_scan_is_refused():
    with refused("bad_outline"):
        Scene().scan().crop(Fruit(1, Box(150, 0, 20, 20), np.ones((20, 20), bool)))


@pytest.mark.parametrize("interleave", ["bil", "bip", "bsq"])
@pytest.mark.parametrize("dead", [False, True])
@pytest.mark.parametrize("bands", [slice(None), slice(2, 7), np.array([1, 2, 6])])
def test_a_crops_spectra_are_its_values_under_a_ragged_mask(tmp_path, interleave, dead, bands):
    random = np.random.default_rng(0)
    white = random.integers(2500, 3000, (1, 17, 9), np.uint16)
    white[0, 8, 2] = 0 if dead else white[0, 8, 2]
    write_cube(tmp_path / "WHITEREF_x.hdr", white)
    write_cube(tmp_path / "DARKREF_x.hdr", random.integers(90, 110, (1, 17, 9), np.uint16))
    counts = random.integers(200, 2000, (13, 17, 9), np.uint16)
    scan = opened(write_cube(tmp_path / "x.hdr", counts, interleave=interleave))
    mask = random.random((8, 11)) < 0.7
    expected = values_of(scan)[3:11, 4:15][mask][:, bands]
    assert scan.units == "reflectance"
    assert_allclose(scan.crop(Fruit(1, Box(3, 4, 8, 11), mask)).spectra(bands), expected, rtol=1e-6)


@pytest.mark.parametrize("bands", [slice(None), np.array([6, 0, 1, 4, 5])])
def test_a_large_file_stored_band_by_band_gives_the_same_values_a_few_bands_at_a_time(tmp_path, bands):
    stored = np.random.default_rng(0).integers(1, 4000, (9, 5, 7)).astype(np.uint16)
    write_cube(tmp_path / "scan.hdr", stored, interleave="bsq", big_endian=True)
    scan = opened(tmp_path / "scan.hdr")
    scan.cube.most_mapped_bytes = 300
    read = scan.calibration.correction.read(slice(1, None, 2), slice(1, 4), bands)
    assert_allclose(read, stored[1::2, 1:4][..., bands])
