import h5py
import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from PIL import Image
from scipy.io import savemat

from datasets.local_captures import find_captures
from datasets.scans import open_scan
from tests.datasets.cubes import RAMP, opened, refused, values_of

PAGES = RAMP.transpose(2, 0, 1)


def save_v73(path, **options):
    with h5py.File(path, "w", userblock_size=512) as store:
        store.create_dataset("cube", data=RAMP.T, **options)


def save_lzw(path):
    first, *rest = (Image.fromarray(np.ascontiguousarray(page)) for page in PAGES)
    first.save(path, save_all=True, append_images=rest, compression="tiff_lzw")


WRITERS = {
    "plain.npy": lambda path: np.save(path, RAMP),
    "fortran.npy": lambda path: np.save(path, np.asfortranarray(RAMP.astype(">f8"))),
    "classic.mat": lambda path: savemat(path, {"mask": RAMP[..., 0], "cube": RAMP, "note": "text"}),
    "packed.mat": lambda path: savemat(path, {"cube": RAMP.astype(float)}, do_compression=True),
    "v73.mat": save_v73,
    "v73_packed.mat": lambda path: save_v73(path, compression="gzip", chunks=(2, 3, 4)),
    "pages.tif": lambda path: tifffile.imwrite(path, PAGES, photometric="minisblack"),
    "big_endian.TIFF": lambda path: tifffile.imwrite(path, PAGES, photometric="minisblack", byteorder=">"),
    "deflate.tif": lambda path: tifffile.imwrite(path, PAGES, photometric="minisblack", compression="zlib"),
    "imagej.tif": lambda path: tifffile.imwrite(path, PAGES, imagej=True, metadata={"axes": "ZYX"}),
    "samples.tif": lambda path: tifffile.imwrite(path, RAMP, photometric="minisblack", planarconfig="contig"),
    "planes.tif": lambda path: tifffile.imwrite(
        path, PAGES, photometric="minisblack", planarconfig="separate"
    ),
    "lzw.tif": save_lzw,
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_cube_in_one_file_reads_back(tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert_array_equal(values_of(opened(tmp_path / name)), RAMP)


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("kept", [0, 0.3, 0.6])
def test_a_file_cut_short_is_refused(tmp_path, name, kept):
    WRITERS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(ValueError, match=name) as caught:
        values_of(opened(path))
    assert caught.value.code in ("unreadable_file", "wrong_data_size", "not_a_cube")


def test_a_wavelength_vector_in_a_mat_file_also_shows_which_axis_holds_the_bands(tmp_path):
    savemat(tmp_path / "x.mat", {"cube": PAGES, "wavelengths": [500, 600, 700]})
    scan = opened(tmp_path / "x.mat")
    assert scan.wavelengths_nm.tolist() == [500, 600, 700]
    assert_array_equal(values_of(scan), RAMP)


def test_the_band_axis_can_be_set(tmp_path):
    np.save(tmp_path / "x.npy", PAGES)
    assert_array_equal(values_of(opened(tmp_path / "x.npy", band_axis="first")), RAMP)


def test_two_cubes_in_one_mat_file_are_not_guessed_between(tmp_path):
    savemat(tmp_path / "x.mat", {"before": RAMP, "after": RAMP})
    with refused("ambiguous_files", "before", "after"):
        opened(tmp_path / "x.mat")


@pytest.mark.parametrize(
    ("array", "code"),
    [
        (RAMP[0], "not_a_cube"),
        (RAMP.astype(complex), "unsupported_data_type"),
        (RAMP.astype(object), "unreadable_file"),
    ],
)
def test_an_array_that_is_no_cube_of_real_numbers_is_refused(tmp_path, array, code):
    np.save(tmp_path / "x.npy", array)
    with refused(code):
        opened(tmp_path / "x.npy")


def write_bands(folder, names):
    for name, page in zip(names, PAGES, strict=True):
        Image.fromarray(np.ascontiguousarray(page)).save(folder / name)


@pytest.mark.parametrize(
    ("names", "wavelengths"),
    [
        (["pear2_950nm.png", "pear2_1000nm.png", "pear2_1100.5nm.png"], [950, 1000, 1100.5]),
        (["450.tif", "550.tif", "700.tif"], [450, 550, 700]),
        (["band9.png", "band10.png", "band11.png"], None),
    ],
)
def test_band_images_keep_16_bits_and_go_in_the_order_of_their_numbers(tmp_path, names, wavelengths):
    write_bands(tmp_path, names)
    for path in (tmp_path, tmp_path / names[1]):
        scan = opened(path)
        assert_array_equal(values_of(scan), RAMP)
        assert wavelengths == (None if scan.wavelengths_nm is None else scan.wavelengths_nm.tolist())


def test_a_gap_in_numbered_band_images_is_named(tmp_path):
    write_bands(tmp_path, ["band1.png", "band2.png", "band4.png"])
    with refused("missing_band", "band2.png", "band4.png"):
        opened(tmp_path)


def test_a_colour_photo_is_not_taken_for_a_cube(tmp_path):
    Image.new("RGB", (8, 8), "red").save(tmp_path / "apple.png")
    with refused("not_a_cube", "apple.png"):
        open_scan(*find_captures([tmp_path / "apple.png"], "cube"))


def test_a_cube_inside_a_struct_is_refused_with_what_to_do(tmp_path):
    savemat(tmp_path / "x.mat", {"scan": {"cube": RAMP}})
    with refused("not_a_cube", "struct"):
        opened(tmp_path / "x.mat")


def test_wavelengths_show_that_a_tiff_has_a_page_for_each_line(tmp_path):
    tifffile.imwrite(tmp_path / "x.tif", RAMP, photometric="minisblack")
    assert_array_equal(values_of(opened(tmp_path / "x.tif", wavelengths_nm=[500, 600, 700])), RAMP)


def test_numbered_tiffs_with_several_pages_are_scans_of_their_own(tmp_path):
    for number in (1, 2):
        tifffile.imwrite(tmp_path / f"{number}.tif", PAGES + number, photometric="minisblack")
    assert len(find_captures([tmp_path])) == 2
    assert_array_equal(values_of(opened(tmp_path / "2.tif")), RAMP + 2)


@pytest.mark.parametrize("back_to", [0, -1])
def test_a_tiff_whose_pages_run_in_a_circle_is_refused_as_damaged(tmp_path, back_to):
    tifffile.imwrite(path := tmp_path / "x.tif", PAGES, photometric="minisblack", byteorder="<")
    with tifffile.TiffFile(path) as tiff:
        last_link, target = tiff.pages.next_page_offset, tiff.pages[back_to].offset
    with path.open("r+b") as file:
        file.seek(last_link)
        file.write(target.to_bytes(4, "little"))
    with refused("unreadable_file", "damaged"):
        opened(path)


def test_a_tiff_is_followed_no_further_than_the_limit_of_pages(tmp_path, monkeypatch):
    tifffile.imwrite(tmp_path / "x.tif", PAGES, photometric="minisblack")
    monkeypatch.setattr("datasets.readers.tiff.MAX_BANDS", len(PAGES))
    assert_array_equal(values_of(opened(tmp_path / "x.tif")), RAMP)
    monkeypatch.setattr("datasets.readers.tiff.MAX_BANDS", len(PAGES) - 1)
    with refused("too_large", "x.tif", "pages"):
        opened(tmp_path / "x.tif")
