"""Public files, as their cameras and programs wrote them."""

import shutil
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from spectral.io import envi

from datasets.checks import survey
from datasets.fruit import fruit_from_mask, overlap
from datasets.local_captures import find_captures
from datasets.problems import InputError
from datasets.scans import open_scan
from tests.datasets.cubes import codes, opened, values_of
from tests.real_data import REAL_DATA, needs_real_data

pytestmark = needs_real_data
FORMATS, CUBES = REAL_DATA / "formats", REAL_DATA / "cubes"


def with_empty_data(header, size):
    with header.with_suffix(".raw").open("wb") as data:
        data.truncate(size)
    return header


def outcome(path):
    try:
        opened(path)
    except InputError as refusal:
        return refusal.code
    return "read"


def test_every_header_lacks_only_its_data_unless_it_is_no_whole_envi_header():
    outcomes = {path.stem: outcome(path) for path in (FORMATS / "envi-headers").glob("*.hdr")}
    assert {name: code for name, code in outcomes.items() if code != "missing_data_file"} == {
        "enmapbox_tif_sidecar": "not_a_cube",
        "hylite_hypercloud": "incomplete_header",
        "toucan_partial": "incomplete_header",
        "not-envi_arcgis_bil": "not_envi",
        "not-envi_maxiv_stxm": "not_envi",
    }


@pytest.mark.parametrize(
    ("name", "shape", "offset", "first_and_last_nm"),
    [
        ("cubert_ultris_sr5_edited", (275, 290, 51), 0, (450, 850)),
        ("headwall_hyperspec3_dark", (1, 1600, 978), 0, (379.027, 1000.95)),
        ("hyspex_swir384_offset", (13, 384, 288), 2662400, (954.982492, 2511.034771)),
        ("perclass-mira_scan_offset1328", (570, 570, 164), 1328, (350, 1002)),
        ("resonon_pika_nir640", (640, 640, 512), 0, (683.26957, 1960.9932)),
        ("soc710_cube", (696, 520, 128), 32768, (377.804178, 1035.990343)),
    ],
)
def test_a_cameras_header_gives_its_size_and_wavelengths(tmp_path, name, shape, offset, first_and_last_nm):
    header = shutil.copyfile(FORMATS / f"envi-headers/{name}.hdr", tmp_path / "x.hdr")
    scan = opened(with_empty_data(header, offset + 2 * np.prod(shape)))
    assert (scan.height, scan.width, scan.bands) == shape
    assert_allclose(scan.wavelengths_nm[[0, -1]], first_and_last_nm)


def test_every_whole_image_has_the_values_that_spectral_reads():
    refusals = {}
    for header in (FORMATS / "envi-files").rglob("*.hdr"):
        if (code := outcome(header)) != "read":
            refusals[header.name] = code
            continue
        (capture,) = find_captures([header])
        twin = header.with_name(header.name.replace("_compressed", ""))  # spectral reads no gzip
        with warnings.catch_warnings(action="ignore"):
            theirs = envi.open(twin, str(capture.scan[1].path).replace("_compressed", "")).open_memmap()
        assert_array_equal(open_scan(capture).cube.stored.load(), theirs)
    assert refusals == {
        "envirpc.hdr": "wrong_data_size",
        "testenviclasses.hdr": "wrong_data_size",
        "library_berlin.hdr": "not_a_cube",
        "vegSpec.sli.hdr": "not_a_cube",
    }


def test_specim_folders_are_one_capture_with_its_sibling_references(tmp_path):
    assert outcome(FORMATS / "specim-fx10-folders") == "missing_data_file"
    for source in (FORMATS / "specim-fx10-folders").rglob("*.*"):
        copy = tmp_path / source.relative_to(FORMATS)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if shutil.copyfile(source, copy).suffix == ".hdr":
            with_empty_data(copy, 256 * 512 * 224 * 2)
    (capture,) = find_captures([tmp_path])
    assert [files[0].path.stem for files in (capture.scan, capture.white, capture.dark)] == [
        "DATA1",
        "white_ref",
        "dark_ref",
    ]


@pytest.mark.parametrize(
    ("folder", "least", "most"),
    [("wheat-kernels", 0.08, 0.35), ("persimmon", 0.75, 0.9), ("corn-kernel-raw", 0.4, 0.65)],
)
def test_each_kernel_and_persimmon_is_one_sound_fruit(folder, least, most):
    for capture in find_captures([CUBES / folder]):
        scan = open_scan(capture)
        found = survey(scan)
        assert (scan.units, len(found.fruit), found.checks) == ("reflectance", 1, []), capture.name
        assert least < found.fruit[0].mask.sum() / (scan.height * scan.width) < most, capture.name


def test_the_corn_kernels_dead_values_are_not_huge():
    assert np.abs(values_of(opened(CUBES / "corn-kernel-raw"))).max() < 3


@pytest.mark.parametrize("day", ["01", "13", "28"])
def test_the_salami_is_found_and_not_its_plate(day):
    (fruit,) = survey(opened(CUBES / f"salami/multispectral_day{day}.mat")).fruit
    annotated = np.asarray(Image.open(CUBES / f"salami/annotation_day{day}.png").convert("RGB")).any(axis=2)
    assert overlap(fruit, fruit_from_mask(1, annotated)) > 0.9


def test_dark_coffee_beans_are_told_from_their_bright_striped_background():
    scan = opened(CUBES / "coffee-beans")
    found = survey(scan)
    assert (
        scan.bands,
        scan.wavelengths_nm[0],
    ) == (96, 1293)
    assert codes(found.checks) == ["no_references", "fruit_not_parted"]  # some beans lie on others
    assert len(found.fruit) >= 7  # there are seven heaps
    assert 0.1 < sum(fruit.mask.sum() for fruit in found.fruit) / (scan.height * scan.width) < 0.2
