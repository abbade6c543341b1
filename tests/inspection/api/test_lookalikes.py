import pytest

from datasets.code_families import families
from tests.inspection.sheets import ROOT, imported, listed
from tests.inspection.trays import contents, uploaded


@pytest.mark.parametrize(
    "pair",
    [
        "12a 12b",
        "kiwi3_front kiwi3_back",
        "p7_day03 p7_day10",
        "7_0 7_90",
        "apple1_1 apple1_2",
        "a1_3h a1_24h",
        "pear2Side1 pear2Side2",
    ],
)
def test_codes_that_differ_by_side_angle_or_time_are_one_family(pair):
    assert [len(family) for family in families([*pair.split(), "other9"])] == [2]


@pytest.mark.parametrize(
    "codes",
    [
        "12 13",
        "A1 B1",
        "tray7-1 tray7-2 tray7-15",
        "tray7-1 tray7-2",
        "row1_1 row1_2 row1_5",
        "gala_01 gala_02",
        "D1 D2",
    ],
)
def test_plain_serial_codes_are_not(codes):
    assert families(codes.split()) == []


@pytest.mark.parametrize(
    ("action", "seen"), [("group", [("12", "a"), ("12", "b")]), ("distinct", [("12a", ""), ("12b", "")])]
)
def test_training_is_refused_until_lookalikes_are_settled(api, dataset, action, seen):
    for seed, name in enumerate(["12a", "12b"], 1):
        uploaded(api, contents(name, seed, rows=1, columns=1))
    imported(api, "sample,brix\n12a,10.5\n12b,10.7\n")
    training = {"name": "m", "dataset": "berries", "target": "brix", "method": "pls"}
    assert api.post("/api/v1/models/", training, format="json").json()["code"] == "ambiguous_samples"
    assert api.post(f"{ROOT}/lookalikes/", {"action": action}, format="json").json() == {"groups": []}
    assert [(one["sample"], one["view"]) for one in listed(api, "observations")] == seen
    assert api.post("/api/v1/models/", training, format="json").json()["code"].startswith("too_few")


def test_chinese_sides_and_days_look_alike_but_numbered_trays_do_not():
    assert families(["苹果1正", "苹果1反"])
    assert families(["苹果1_第3天", "苹果1_第5天"])
    assert families(["梨2_3天", "梨2_24小时"])
    assert not families(["苹果1_第3天", "苹果2_第3天", "t1-1", "t2-1"])
