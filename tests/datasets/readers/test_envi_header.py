import random
import warnings

import numpy as np

from datasets.captures import Capture
from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.scans import open_scan
from tests.datasets.cubes import RAMP, opened, values_of, write_cube

OPTIONAL = """wavelength = {400.5, 500,
600}
wavelength units = nm
bbl = {1, 0, 1}
data gain values = {1, 2, 3}
data offset values = {0, 0, 1}
reflectance scale factor = 1000
data ignore value = 0
file compression = 0
band names = {400 nm, 500 nm, 600 nm}
tint = 2.5
bit depth = 12
ceiling = 4095"""
ODD = [
    b"",
    b"{",
    b"}",
    b"=",
    b";",
    b",",
    b"\n",
    b"\0",
    b"\xff",
    b"-1",
    b"0",
    b"1e999",
    b"1e39",
    b"1e-50",
    b"nan",
]
ODD += [
    b"9" * 5000,
    b"0.5",
    "٣".encode(),
    "²".encode(),
    b"{{{",
    b"{1,2,3,4,5,6}",
    b"{1e300, 0, -1}",
    b"{0,0,0}",
]


def damaged(text, chance):
    for _ in range(chance.randint(1, 3)):
        lines, at = text.split(b"\n"), chance.randrange(len(text) + 1)
        line = chance.randrange(len(lines))
        with_odd_value = [
            *lines[:line],
            lines[line].partition(b"=")[0] + b"= " + chance.choice(ODD),
            *lines[line + 1 :],
        ]
        text = chance.choice(
            [
                text[:at] + chance.choice(ODD) + text[at + chance.randint(0, 3) :],
                text[:at],
                b"\n".join(lines[:line] + lines[line + 1 :]),
                *[b"\n".join(with_odd_value)] * 3,
            ]
        )
    return text


def test_a_damaged_header_gives_finite_values_or_a_clean_refusal(tmp_path):
    header = write_cube(tmp_path / "x.hdr", extra=OPTIONAL)
    capture = Capture("x", tuple(NamedFile(path.name, path) for path in tmp_path.iterdir()))
    sound, chance, outcomes = header.read_bytes(), random.Random(0), set()
    for _ in range(3000):
        header.write_bytes(text := damaged(sound, chance))
        try:
            with warnings.catch_warnings(action="error"):
                assert np.isfinite(values_of(open_scan(capture))).all(), text
            outcomes.add("read")
        except InputError as refusal:
            outcomes.add(refusal.code)
    assert {"read", "bad_header", "not_envi", "incomplete_header", "wrong_data_size"} <= outcomes


def test_hash_comments_and_quotes_from_a_hand_edit_are_passed_over(tmp_path):
    header = write_cube(tmp_path / "x.hdr")
    text = header.read_text().replace("lines = 5", 'lines = "5"').replace("= bil", "= bil # checked")
    header.write_text(f"# tray 3\n{text}")
    assert (values_of(opened(header)) == RAMP).all()
