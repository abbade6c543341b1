import gzip
import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from spectral.io import envi

from datasets import limits
from tests.datasets.cubes import DATA_TYPES, FILE_AXES, RAMP, opened, refused, values_of, write_cube


@pytest.fixture
def header(tmp_path):
    return tmp_path / "apple.hdr"


def rewrite(header, old, new):
    assert old in header.read_text()
    header.write_text(header.read_text().replace(old, new))


def test_every_interleave_type_byte_order_and_offset_reads_back_the_same_values(header):
    random = np.random.default_rng(0)
    for interleave, kind, big_endian, padded in itertools.product(FILE_AXES, DATA_TYPES, (0, 1), (0, 1)):
        shape = tuple(random.permutation(9)[:3] + 1)
        if kind[0] == "f":
            values = random.normal(0, 1000, shape).astype(kind)
        else:
            values = random.integers(np.iinfo(kind).min, np.iinfo(kind).max, shape, kind)
        offset = padded * int(random.integers(1, 999))
        scan = opened(write_cube(header, values, interleave=interleave, big_endian=big_endian, offset=offset))
        assert_array_equal(scan.cube.raw(), values)
        assert_allclose(values_of(scan), values.astype(np.float32))


@pytest.mark.parametrize("interleave", FILE_AXES)
def test_a_cube_that_spectral_saved_reads_the_same(header, interleave):
    envi.save_image(str(header), RAMP, interleave=interleave, metadata={"wavelength": [500, 600, 700]})
    assert_array_equal(values_of(opened(header)), RAMP)


SPELLINGS = {
    "mixed-case interleave": lambda text: text.replace("bil", "Bil").encode(),
    "upper case": lambda text: text.upper().encode(),
    "a BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "a Latin-1 degree sign": lambda text: (text + "temperature = 21 °C\n").encode("latin-1"),
    "comments": lambda text: text.replace("samples", "; lines = 99 {\nsamples").encode(),
    "a comment after a value": lambda text: text.replace("bands = 3", "bands = 3 ; binned").encode(),
    "empty values": lambda text: text.replace("lines", "sensor type =\nfwhm = {}\nlines").encode(),
    "nested braces": lambda text: (text + "description = {a {b = 1}\nbands = 9 {c}\n}\n").encode(),
    "NULs after values": lambda text: text.replace("\n", "\0\n").encode(),
    "no spaces": lambda text: text.replace(" = ", "=").encode(),
    "no byte order": lambda text: text.replace("byte order = 0\n", "").encode(),
    "no header offset": lambda text: text.replace("header offset = 0\n", "").encode(),
    "zero frame offsets": lambda text: (text + "major frame offsets = {0, 0}\n").encode(),
    "a short list of good bands": lambda text: (text + "bbl = {1,1,}\n").encode(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_header_reads_the_same_with(header, spelling):
    write_cube(header, extra="wavelength = {500, 600, 700}")
    header.write_bytes(SPELLINGS[spelling](header.read_text()))
    scan = opened(header)
    assert_array_equal(values_of(scan), RAMP)
    assert scan.wavelengths_nm.tolist() == [500, 600, 700]


@pytest.mark.parametrize(
    "written",
    [
        "{400.5, 500.25, 600.75,}",
        "{\n400.5\n,500.25\n,600.75\n}",
        "{,400.5,500.25,600.75}",
        "{400.5 500.25 600.75}",
        "400.5   500.25   600.75",
        "\n{400.5,\n500.25,\n600.75}",
        "{400,5, 500,25, 600,75}",
        "{400,5; 500,25; 600,75}",
        "{4.005e2, 5.0025e+02, 6.0075E2}",
        "{0.4005, 0.50025, 0.60075}",
        "{0.4005, 0.50025, 0.60075}\nwavelength units = Micrometers",
        "{0.4005, 0.50025, 0.60075}\nwavelength units = µm",
        "{400.5, 500.25, 600.75}\nwavelength units = Unknown",
    ],
)
def test_wavelengths_become_nanometres_however_they_are_written(header, written):
    assert opened(write_cube(header, extra=f"wavelength = {written}")).wavelengths_nm.tolist() == [
        400.5,
        500.25,
        600.75,
    ]


@pytest.mark.parametrize(
    "written", ["{2000, 1250, 1000}", "{5000, 8000, 10000}\nwavelength units = Wavenumber"]
)
def test_descending_bands_are_turned_round_with_their_values(header, written):
    scan = opened(write_cube(header, extra=f"wavelength = {written}"))
    assert scan.wavelengths_nm.tolist() == [1000, 1250, 2000]
    assert_array_equal(values_of(scan), RAMP[..., ::-1])


def test_an_assumed_unit_is_noted_and_can_be_overridden(header):
    write_cube(header, extra="wavelength = {5000, 8000, 10000}")
    assert "read as nanometres" in " ".join(opened(header).notes)
    assert opened(header, wavelength_unit="cm-1").wavelengths_nm.tolist() == [1000, 1250, 2000]


@pytest.mark.parametrize(
    "extra", ["", "wavelength = {1, 2, 3}", "wavelength = {400, 500, 600}\nwavelength units = GHz"]
)
def test_without_wavelengths_bands_go_by_number_or_by_the_settings(header, extra):
    scan = opened(write_cube(header, extra=extra))
    assert scan.wavelengths_nm is None
    assert "by number" in " ".join(scan.notes)
    assert opened(header, wavelengths_nm=[450, 550, 650]).wavelengths_nm.tolist() == [450, 550, 650]


def test_the_files_own_wavelengths_outrank_the_settings(header):
    write_cube(header, extra="wavelength = {500, 600, 700}")
    assert opened(header, wavelengths_nm=[450, 550, 650]).wavelengths_nm.tolist() == [500, 600, 700]


def test_the_reflectance_scale_is_applied_and_zero_means_none(header):
    scan = opened(write_cube(header, extra="reflectance scale factor = 1000"))
    assert scan.units == "reflectance"
    assert_allclose(values_of(scan), RAMP / 1000, rtol=1e-6)
    assert opened(write_cube(header, extra="reflectance scale factor = 0")).units == "counts"


def test_gain_and_offset_follow_their_bands(header):
    extra = "data gain values = {1, 2, 3}\ndata offset values = {10, 20, 30}\nwavelength = {700, 600, 500}"
    assert_allclose(
        values_of(opened(write_cube(header, extra=extra))), (RAMP * [1, 2, 3] + [10, 20, 30])[..., ::-1]
    )


def test_bad_bands_are_left_out(header):
    scan = opened(write_cube(header, extra="bbl = {1, 0, 1}\nwavelength = {500, 600, 700}"))
    assert scan.wavelengths_nm.tolist() == [500, 700]
    assert_array_equal(values_of(scan), RAMP[..., [0, 2]])


def test_an_ignored_value_is_never_read_as_a_measurement(header):
    values = RAMP.copy()
    values[2, 3, 1] = values[0, 0] = 9999
    read = values_of(opened(write_cube(header, values, "data ignore value = 9999")))
    assert read[2, 3, 1] == RAMP[2, 3, 1]
    assert not read[0, 0].any()


@pytest.mark.parametrize("name", ["apple.raw", "apple.raw.gz"])
def test_gzip_data_is_unpacked_and_refused_when_cut_short(header, name):
    data = write_cube(header, extra="file compression = 1", data=name).with_name(name)
    data.write_bytes(gzip.compress(data.read_bytes()))
    assert_array_equal(values_of(opened(header)), RAMP)
    data.write_bytes(data.read_bytes()[:-20])
    with refused("wrong_data_size"):
        opened(header)


@pytest.mark.parametrize("size", [0, 209, 211, 420])
def test_data_of_another_size_is_refused_with_both_sizes(header, size):
    write_cube(header).with_suffix(".raw").write_bytes(b"x" * size)
    with refused("wrong_data_size", f"{size} bytes", "210 bytes"):
        opened(header)


@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_a_stray_line_end_after_the_data_is_allowed(header, end):
    data = write_cube(header).with_suffix(".raw")
    data.write_bytes(data.read_bytes() + end)
    assert_array_equal(values_of(opened(header)), RAMP)


@pytest.mark.parametrize(
    ("old", "new", "code", "word"),
    [
        ("data type = 12", "data type = 6", "unsupported_data_type", "complex"),
        ("data type = 12", "data type = 9", "unsupported_data_type", "complex"),
        ("data type = 12", "data type = 7", "bad_header", "data type"),
        ("data type = 12", "", "incomplete_header", "data type"),
        ("interleave = bil", "", "bad_header", "interleave"),
        ("ENVI", "ENVI\nmajor frame offsets = {0, 8}", "unsupported_frame_offsets", "major frame offsets"),
        ("ENVI", "ENVI\nwavelength = {500, 600}", "bad_header", "2 `wavelength` values for 3 bands"),
        ("ENVI", "ENVI\nbbl = {1, 0}", "bad_header", "bbl"),
        ("ENVI", "ENVI\nbands = 4", "bad_header", "twice"),
        ("ENVI", "ENVI\ndescription = {cut", "bad_header", "brace"),
        ("ENVI", "BYTEORDER I", "not_envi", "not an ENVI header"),
        ("lines = 5", "lines = -5", "bad_header", "lines"),
        ("lines = 5", "lines = 0", "empty_cube", "no values"),
        ("lines = 5", "lines = 999999999", "too_large", "200,000"),
        ("bands = 3", "bands = 10001", "too_large", "10,000"),
    ],
)
def test_a_header_that_cannot_be_used_is_refused_with_the_cause(header, old, new, code, word):
    rewrite(write_cube(header), old, new)
    with refused(code, word, "apple.hdr"):
        opened(header)


def test_a_huge_header_is_refused(header):
    with refused("too_large"):
        opened(write_cube(header, extra=";" * limits.MAX_HEADER_BYTES))
