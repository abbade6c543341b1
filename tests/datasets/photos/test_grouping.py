import numpy as np
import pytest
from PIL import Image

from datasets.grouping import group_captures
from datasets.local_captures import find_captures
from datasets.modality import modality_in_name


def count(names, **options):
    return len(group_captures(names, **options).captures)


@pytest.mark.parametrize(
    ("form", "numbers", "scans"),
    [
        ("good/{}.jpg", range(6), 6),
        ("apple{}_545nm.jpg", range(6), 6),
        ("apple{}_545nm.png", range(6), 6),
        ("fruit7_{}.png", range(0, 360, 60), 6),
        ("fruit7/{}.png", range(0, 360, 60), 6),
        ("IMG_{}.png", range(451, 457), 6),
        ("x-ray/{}.png", range(6), 6),
        ("white_{}.jpg", ["ref", "tile"], 2),
        ("balloons/balloons_ms_{:02}.png", range(1, 7), 1),
        ("pear_{}nm.jpg", range(400, 700, 50), 1),
        ("pear/{}.png", range(400, 700, 50), 1),
    ],
)
def test_numbered_images_are_photos_unless_they_are_numbered_as_bands(form, numbers, scans):
    assert count([form.format(number) for number in numbers]) == scans


def test_a_stated_modality_settles_what_names_cannot():
    names = [f"s{number}_XR.png" for number in range(6)]
    assert [
        count(names),
        count(names, modality="xray"),
        count(names, name_pattern="{sample}_{modality}"),
    ] == [1, 6, 6]
    assert count([f"pear_{number}.jpg" for number in range(6)], modality="cube") == 1


def test_a_cameras_previews_and_masks_are_no_photos():
    cubes = ["pear/capture/pear.hdr", "pear/capture/pear.raw", "b/x.npy", "c/x.tif"]
    others = [
        "pear/pear.png",
        "pear/results/RGBSCENE_pear.png",
        "b/look.jpg",
        "c/x.png",
        "masks/a.png",
        "a_mask.png",
    ]
    grouping = group_captures([*cubes, *others, "a.jpg", "c/y.jpg"])
    assert ([one.name for one in grouping.captures], grouping.ignored) == (
        ["a", "b/x", "c/x", "c/y", "pear"],
        others,
    )


@pytest.mark.parametrize("suffix", ["png", "tif"])
@pytest.mark.parametrize(
    ("shapes", "scans"), [([(5, 7)] * 4, 1), ([(5, 7, 3)] * 4, 4), ([(5, 7), (6, 7)] * 2, 4)]
)
def test_only_grey_images_of_one_size_are_bands(tmp_path, suffix, shapes, scans):
    for number, shape in enumerate(shapes):
        values = np.random.default_rng(number).integers(255, size=shape, dtype=np.uint8)
        Image.fromarray(values).save(tmp_path / f"a_{number}.{suffix}")
    assert len(find_captures([tmp_path])) == scans


def test_a_modality_is_read_as_people_spell_it():
    spelled = {
        "RGB": "rgb",
        "color": "rgb",
        "Photos": "rgb",
        "x_ray": "xray",
        "X-Ray": "xray",
        "X光": "xray",
        "c0": None,
    }
    assert {
        word: modality_in_name("{sample}_{modality}_{view}", f"a_7_{word}_60.bmp") for word in spelled
    } == spelled
