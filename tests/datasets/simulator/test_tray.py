import numpy as np
import pytest
import spectral
from scipy import ndimage

from datasets.simulator import simulate_tray

TINY = {"height": 96, "width": 64, "bands": 32}


def test_a_seed_gives_the_same_tray_every_time():
    assert np.array_equal(simulate_tray(1, **TINY).raw, simulate_tray(1, **TINY).raw)
    assert not np.array_equal(simulate_tray(1, **TINY).raw, simulate_tray(2, **TINY).raw)


def test_another_library_reads_the_written_files(tmp_path):
    tray = simulate_tray(1, **TINY)
    paths = tray.write(tmp_path, "t")
    assert [path.name for path in paths[::2]] == ["t.hdr", "WHITEREF_t.hdr", "DARKREF_t.hdr"]
    image = spectral.envi.open(paths[0], paths[1])
    assert np.array_equal(image.open_memmap(), tray.raw.transpose(0, 2, 1))
    assert image.bands.centers == list(tray.wavelengths_nm)


def test_fruit_keep_their_cup_numbers_beside_empty_cups():
    tray = simulate_tray(1, empty_cups=(2, 7), classes=["frost", "healthy"], **TINY)
    assert [fruit.position for fruit in tray.fruit] == [1, 3, 4, 5, 6, 8]
    assert [fruit.label for fruit in tray.fruit] == ["frost", "healthy"] * 3


@pytest.mark.parametrize(("touching", "blobs"), [(False, 8), (True, 4)])
def test_fruit_touch_only_when_asked_and_never_overlap(touching, blobs):
    cover = np.zeros((320, 160), int)
    for fruit in simulate_tray(1, height=320, width=160, bands=4, touching=touching).fruit:
        cover[fruit.box.rows, fruit.box.columns] += fruit.mask
    assert cover.max() == 1
    assert ndimage.label(cover)[1] == blobs


def test_flesh_is_darkest_at_the_water_band():
    tray = simulate_tray(1, **TINY)
    spectrum = tray.crop(tray.fruit[0]).mean_spectrum()
    assert tray.wavelengths_nm[spectrum.argmin()] == pytest.approx(1450, abs=30)


def test_frost_spares_the_leaves():
    fruit = simulate_tray(1, classes=["frost"], **TINY).fruit[0]
    assert fruit.calyx_mask.any()
    assert np.array_equal(fruit.defect_mask, fruit.mask & ~fruit.calyx_mask)
