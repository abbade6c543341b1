import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from datasets.captures import assemble_capture, assemble_references
from datasets.files import NamedFile
from datasets.grouping import group_captures
from datasets.local_captures import find_captures
from datasets.scans import open_scan
from tests.datasets.cubes import RAMP, codes, opened, refused, values_of, write_cube

WHITE, DARK = np.full((4, 7, 3), 1100, np.uint16), np.full((2, 7, 3), 100, np.uint16)
REFLECTANCE = ((RAMP - 100) / 1000).astype(np.float32)


def specim_fx(root):
    for prefix, values in (("", RAMP), ("WHITEREF_", WHITE), ("DARKREF_", DARK)):
        write_cube(root / f"pear/capture/{prefix}pear.hdr", values, "tint = 2")
    for extra in ("pear.png", "manifest.xml", "capture/pear.log"):
        (root / "pear" / extra).write_bytes(b"not a cube")
    return root / "pear/capture/pear.hdr"


def specim_siblings(root):
    for name, values in (("white_ref", WHITE), ("dark_ref", DARK), ("pear", RAMP)):
        header = write_cube(root / f"{name}/capture/{name}.hdr", values)
    return header


def specim_iq(root):
    write_cube(root / "pear/capture/WHITEREF_pear.hdr", (WHITE - 100) // 2 + 70, "tint = 10")
    write_cube(root / "pear/capture/WHITEDARKREF_pear.hdr", DARK - 30, "tint = 10")
    write_cube(root / "pear/capture/DARKREF_pear.hdr", DARK, "tint = 20")
    write_cube(root / "pear/results/REFLECTANCE_pear.hdr", REFLECTANCE, data="REFLECTANCE_pear.dat")
    return write_cube(root / "pear/capture/pear.hdr", RAMP, "tint = 20")


def headwall(root, name="raw_0"):
    exposure = ";Exposure (ms) = 12.5"
    write_cube(
        root / "pear/whiteReference.hdr",
        WHITE.astype("f4"),
        exposure,
        data="whiteReference",
        interleave="bsq",
    )
    write_cube(root / "pear/darkReference.hdr", DARK, exposure, data="darkReference", interleave="bip")
    return write_cube(root / f"pear/{name}.hdr", RAMP, exposure, data=name)


def resonon(root):
    extra = "reflectance scale factor = 10000\nceiling = 4095"
    return write_cube(root / "pear.bil.hdr", (RAMP - 100) * 10, extra, data="pear.bil")


def soc710(root):
    for name, values in (("white_board", WHITE), ("dark", DARK), ("pear", RAMP)):
        header = write_cube(root / f"{name}.hdr", values, data=f"{name}.cube", offset=32768)
    return header


def soc710_float(root):
    return write_cube(root / "pear.hdr", REFLECTANCE, data="pear.float", offset=32768)


def arrays(root):
    root.mkdir()
    for name, values in (("white_reference", WHITE), ("dark_reference", DARK), ("pear", RAMP)):
        np.save(root / f"{name}.npy", values)
    return root / "pear.npy"


LAYOUTS = [
    specim_fx,
    specim_siblings,
    specim_iq,
    headwall,
    lambda root: headwall(root, "raw"),
    resonon,
    soc710,
]


def as_uploaded(root, *, folders=True):
    """Stored under names that say nothing, as the server keeps them."""
    paths = [path for path in sorted(root.rglob("*")) if path.is_file()]
    return [
        NamedFile(
            path.relative_to(root).as_posix() if folders else path.name,
            shutil.copy(path, root.parent / str(number)),
        )
        for number, path in enumerate(paths)
    ]


@pytest.mark.parametrize("layout", [*LAYOUTS, soc710_float, arrays])
def test_a_cameras_files_give_the_same_reflectance_as_a_file_a_folder_a_zip_or_an_upload(tmp_path, layout):
    root = tmp_path / "day"
    header = layout(root)
    archive = shutil.make_archive(tmp_path / "day", "zip", root)
    uploads = [assemble_capture(as_uploaded(root, folders=folders)) for folders in (True, False)]
    for scan in [opened(header), opened(root), opened(archive), *map(open_scan, uploads)]:
        assert (scan.units, scan.checks) == ("reflectance", [])
        assert_allclose(values_of(scan), REFLECTANCE, rtol=1e-5)
    assert opened(root).name.endswith("pear")


@pytest.mark.parametrize(
    "data", ["x", "x.raw", "X.RAW", "x.img", "x.dat", "x.bin", "x.BIL", "x.cube", "x.float"]
)
@pytest.mark.parametrize("header", ["x.hdr", "x.HDR"])
def test_a_header_and_its_data_are_paired_from_either_file_or_the_folder(tmp_path, header, data):
    write_cube(tmp_path / header, data=data)
    for path in (tmp_path / header, tmp_path / data, tmp_path):
        assert_array_equal(values_of(opened(path)), RAMP)


@pytest.mark.parametrize(
    ("lost", "code", "word"), [("x.raw", "missing_data_file", "x.hdr"), ("x.hdr", "missing_header", "x.hdr")]
)
def test_the_missing_half_of_a_pair_is_named(tmp_path, lost, code, word):
    write_cube(tmp_path / "x.hdr")
    (tmp_path / lost).unlink()
    with refused(code, word):
        opened(tmp_path)


def test_two_data_files_for_one_header_are_not_guessed_between(tmp_path):
    write_cube(tmp_path / "x.hdr")
    write_cube(tmp_path / "x.hdr", RAMP + 1, data="x.img")
    with refused("ambiguous_files", "x.img", "x.raw"):
        opened(tmp_path / "x.hdr")
    assert_array_equal(values_of(opened(tmp_path / "x.img")), RAMP + 1)


def test_two_scans_sent_as_one_are_refused(tmp_path):
    for name in ("a", "b"):
        write_cube(tmp_path / f"day/{name}.hdr")
    with refused("several_captures", "a.hdr", "b.hdr"):
        assemble_capture(as_uploaded(tmp_path / "day"))


def test_references_without_a_scan_are_refused(tmp_path):
    write_cube(tmp_path / "day/WHITEREF_a.hdr")
    with refused("no_scan"):
        assemble_capture(as_uploaded(tmp_path / "day"))


def pairs(*stems):
    return [f"{stem}.{suffix}" for stem in stems for suffix in ("hdr", "raw")]


def test_a_dropped_folder_is_sorted_into_captures_in_natural_order():
    names = pairs("t10", "t2", "WHITEREF_t2", "DARKREF_t2", "white_peach", "black_grape_1")
    grouping = group_captures([*names, "notes.txt", "._t2.hdr"])
    assert [(one.name, one.has_references) for one in grouping.captures] == [
        ("black_grape_1", False),
        ("t2", True),
        ("t10", False),
        ("white_peach", False),
    ]
    assert grouping.ignored == ["notes.txt", "._t2.hdr"]


def test_references_that_name_no_scan_are_offered_for_the_batch_and_not_assumed():
    grouping = group_captures(pairs("a", "b", "white", "dark"))
    assert [one.role for one in grouping.references] == ["white", "dark"]
    assert not any(one.has_references for one in grouping.captures)


def test_one_pair_of_references_serves_a_batch_whatever_its_files_are_called(tmp_path):
    for name, values in (("tile", WHITE), ("cap", DARK), ("pear", RAMP)):
        write_cube(tmp_path / name / "x.hdr", values)
    white, dark, pear = (find_captures([tmp_path / name])[0] for name in ("tile", "cap", "pear"))
    assert codes(open_scan(pear).checks) == ["no_references"]
    served = assemble_references(white.scan, dark.scan).serve(pear)
    assert_allclose(values_of(open_scan(served)), REFLECTANCE, rtol=1e-5)


def test_a_scan_never_takes_the_references_that_name_another(tmp_path):
    for name, values in (("a", RAMP), ("WHITEREF_a", WHITE), ("DARKREF_a", DARK), ("b", RAMP)):
        write_cube(tmp_path / f"{name}.hdr", values)
    assert [open_scan(capture).units for capture in find_captures([tmp_path])] == ["reflectance", "counts"]
