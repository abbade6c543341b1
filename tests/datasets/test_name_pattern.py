import pytest

from datasets.name_pattern import pattern_fields, read_name
from tests.datasets.cubes import refused


@pytest.mark.parametrize(
    ("pattern", "name", "fields"),
    [
        (
            "{sample}_{timepoint}_{view}",
            "day/007_3h_stem.hdr",
            {"sample": "007", "timepoint": "3h", "view": "stem"},
        ),
        ("{sample}_{view}", "gala_07_front", {"sample": "gala_07", "view": "front"}),
        ("{condition}/{Sample}.hdr", "lab\\frost\\a1", {"condition": "frost", "sample": "a1"}),
        ("tray({sample})", "TRAY(4)", {"sample": "4"}),
        ("{sample}_{view}", "gala", None),
        ("{condition}/{sample}", "a1", None),
        ("{a}_{b}_{c}_{d}_{e}_{f}_{g}_{h}!", "x_" * 100, None),
    ],
)
def test_a_pattern_reads_a_name(pattern, name, fields):
    assert read_name(pattern, name) == fields


@pytest.mark.parametrize("pattern", ["sample", "{sample", "{}", "{a}_{a}", "{a}{b}", "{a}" + "x" * 200])
def test_a_pattern_that_cannot_be_read_is_refused(pattern):
    with refused("bad_name_pattern"):
        pattern_fields(pattern)
