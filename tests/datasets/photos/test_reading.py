import struct
import zlib

import cv2
import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps

from datasets.checks import survey
from datasets.fruit import Box
from datasets.local_captures import find_captures
from datasets.scans import describe_scan, open_scan
from tests.datasets.cubes import opened, refused, values_of, write_cube

ACROSS, DOWN = np.meshgrid(np.linspace(0, 1, 48), np.linspace(0, 1, 32))
COLOUR = np.dstack([ACROSS, DOWN, 0.5 * (1 - ACROSS)])
GREY = (0.7 * ACROSS + 0.3 * DOWN)[..., None]


def stored(values, top=255):
    return np.round(values * top).astype(np.uint8 if top == 255 else np.uint16).squeeze()


def pillow(values, top=255, mode=None, **options):
    def write(path, orientation=1):
        image, exif = Image.fromarray(stored(values, top)), Image.Exif()
        exif[274] = orientation
        (image.convert(mode) if mode else image).save(path, exif=exif, **options)

    return write


def tiff(values, **options):
    return lambda path, orientation=1: tifffile.imwrite(
        path, values, extratags=[(274, "H", 1, orientation)], **options
    )


def opencv(path):
    cv2.imwrite(str(path), stored(COLOUR, 65535)[..., ::-1])


TAGGED = {
    "phone.jpg": (pillow(COLOUR, quality=98, subsampling=0), COLOUR, 0.03),
    "plain.png": (pillow(COLOUR), COLOUR, 0.002),
    "plain.tif": (pillow(COLOUR), COLOUR, 0.002),
    "grey.tif": (pillow(GREY), GREY, 0.002),
    "lzw.tif": (pillow(COLOUR, compression="tiff_lzw"), COLOUR, 0.002),
    "deep.png": (pillow(GREY, 65535), GREY, 1e-5),
    "deep_lzw.tif": (pillow(GREY, 65535, compression="tiff_lzw"), GREY, 1e-5),
    "twelve_bits.tif": (tiff(stored(GREY, 4095), byteorder=">"), GREY, 2e-4),
    "deep_colour.tif": (tiff(stored(COLOUR, 65535), photometric="rgb"), COLOUR, 1e-5),
}
WRITTEN = TAGGED | {
    "plain.BMP": (pillow(COLOUR), COLOUR, 0.002),
    "progressive.jpeg": (pillow(COLOUR, quality=98, subsampling=0, progressive=True), COLOUR, 0.03),
    "cmyk.jpg": (pillow(COLOUR, mode="CMYK", quality=98), COLOUR, 0.03),
    "cmyk.tif": (pillow(COLOUR, mode="CMYK"), COLOUR, 0.002),
    "palette.png": (lambda path: Image.fromarray(stored(COLOUR)).quantize().save(path), COLOUR, 0.12),
    "opaque.png": (pillow(COLOUR, mode="RGBA"), COLOUR, 0.002),
    "grey_alpha.png": (pillow(GREY, mode="LA"), GREY, 0.002),
    "grey_alpha.tif": (pillow(GREY, mode="LA"), GREY, 0.002),
    "grey_as_colour.jpg": (pillow(GREY, mode="RGB", quality=98), GREY, 0.02),
    "grey_palette.bmp": (pillow(GREY, mode="P"), GREY, 0.002),
    "png_by_another_name.jpg": (pillow(COLOUR, format="PNG"), COLOUR, 0.002),
    "deep_colour.png": (opencv, COLOUR, 1e-5),
    "deep_colour_lzw.tif": (opencv, COLOUR, 1e-5),
    "float.tif": (tiff(GREY[..., 0]), GREY, 1e-6),
    "inverted.tif": (tiff(stored(1 - GREY, 65535), photometric="miniswhite"), GREY, 1e-5),
    "planes.tif": (
        tiff(stored(COLOUR, 16383).transpose(2, 0, 1), photometric="rgb", planarconfig="separate"),
        COLOUR,
        1e-4,
    ),
}


@pytest.mark.parametrize("name", WRITTEN)
def test_a_picture_gives_its_values_from_0_to_1_however_it_was_saved(tmp_path, name):
    write, values, tolerance = WRITTEN[name]
    write(tmp_path / name)
    scan = opened(tmp_path / name)
    assert (scan.modality, scan.wavelengths_nm) == ("rgb" if values is COLOUR else "xray", None)
    assert (scan.height, scan.width, scan.bands) == values.shape
    assert_allclose(scan.picture(), values, atol=tolerance)
    assert_allclose(values_of(scan), values, atol=tolerance)
    found = survey(scan)
    assert (len(found.fruit), found.checks) == (1, [])


@pytest.mark.parametrize("name", TAGGED)
def test_every_orientation_is_turned_upright(tmp_path, name):
    write, values, tolerance = TAGGED[name]
    for orientation in range(1, 9):
        write(tmp_path / name, orientation)
        order = Image.fromarray(np.arange(32 * 48, dtype=np.int32).reshape(32, 48))
        order.getexif()[274] = orientation
        upright = values.reshape(32 * 48, -1)[np.asarray(ImageOps.exif_transpose(order))]
        scan = opened(tmp_path / name)
        assert (scan.height, scan.width, scan.bands) == upright.shape
        assert_allclose(scan.picture(), upright, atol=tolerance, err_msg=str(orientation))


def test_a_part_of_a_large_sideways_jpeg_is_cut_from_the_upright_picture(tmp_path):
    pillow(np.kron(COLOUR, np.ones((25, 25, 1))), quality=95)(tmp_path / "x.jpg", 6)
    scan, box = opened(tmp_path / "x.jpg"), Box(200, 80, 800, 400)
    part = scan.picture()[box.rows, box.columns]
    assert_allclose(scan.picture(100, box), part.reshape(100, 8, 50, 8, 3).mean(axis=(1, 3)), atol=0.03)


def test_what_lies_under_transparent_pixels_is_black(tmp_path):
    Image.fromarray(stored(np.dstack([COLOUR, ACROSS > 0.5]))).save(tmp_path / "x.png")
    assert_allclose(opened(tmp_path / "x.png").picture(), COLOUR * (ACROSS > 0.5)[..., None], atol=0.002)


def test_a_dim_deep_xray_with_a_hot_pixel_is_shown_from_black_to_white(tmp_path):
    counts = stored(np.kron(GREY[..., 0], np.ones((4, 4))), 900) + 2000
    counts[5, 5] = 65535
    Image.fromarray(counts).save(tmp_path / "x.png")
    assert_allclose(opened(tmp_path / "x.png").preview()[::4, ::4], np.repeat(GREY, 3, 2) * 255, atol=4)


def test_the_saturation_level_fixes_what_white_is(tmp_path):
    pillow(GREY, 1000)(tmp_path / "x.png")
    assert opened(tmp_path / "x.png", saturation_level=4000).picture().max() == 0.25


def test_a_person_or_the_name_pattern_outranks_the_colours(tmp_path):
    pillow(GREY)(tmp_path / "7_Colour_0.png")
    pillow(COLOUR)(tmp_path / "7_X-ray_0.png")
    pattern = "{sample}_{modality}_{view}"
    assert_allclose(
        opened(tmp_path / "7_Colour_0.png", name_pattern=pattern).picture(), GREY.repeat(3, 2), atol=0.002
    )
    assert opened(tmp_path / "7_X-ray_0.png", name_pattern=pattern).bands == 1
    assert open_scan(*find_captures([tmp_path / "7_X-ray_0.png"], "xray")).bands == 1


def test_a_cube_is_no_photo_whatever_its_name_says(tmp_path):
    write_cube(tmp_path / "7_vis.hdr")
    assert opened(tmp_path, name_pattern="{sample}_{modality}").modality == "cube"
    with refused("wrong_modality", "7_vis"):
        open_scan(*find_captures([tmp_path], "rgb"))


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [9_000, 11_000, 60_000])
def test_a_small_file_of_too_many_pixels_is_refused_from_its_header(tmp_path, side):
    pillow(GREY)(path := tmp_path / "x.png")
    header = b"IHDR" + struct.pack(">II", side, side) + path.read_bytes()[24:29]
    path.write_bytes(
        path.read_bytes()[:12] + header + struct.pack(">I", zlib.crc32(header)) + path.read_bytes()[33:]
    )
    with refused("too_large", "x.png"):
        opened(path)


@pytest.mark.parametrize("name", ["phone.jpg", "deep.png", "plain.BMP"])
def test_a_picture_cut_short_is_refused_before_it_is_kept(tmp_path, name):
    WRITTEN[name][0](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with refused("unreadable_file", name):
        describe_scan(*find_captures([path]), quickly=True)


def test_an_8_bit_photo_is_shown_as_it_is(tmp_path):
    pillow(COLOUR * 0.4)(tmp_path / "x.png")
    assert_array_equal(opened(tmp_path / "x.png").preview(), stored(COLOUR * 0.4))
