import csv
from pathlib import Path

import pytest
from PIL import Image

from datasets.problems import InputError
from mlmodels.folders import subjects_at
from tests.inspection.commands.predicting import brixel_predict
from tests.mlmodels.orchard import WAVELENGTHS, crops_in, orchard, trained, tray_of

SOUND, BRUISED = crops_in(orchard("class", 2, seed=1))


def scan(folder, name, crops, **options):
    folder.mkdir(exist_ok=True)
    tray_of(crops, folder, **options)
    for file in folder.glob("tray.*"):
        file.rename(folder / f"{name}{file.suffix}")


def bundle(folder, **changes):
    trained("pls", "class")[0].amended(**changes).save(folder / "model.zip", name="defects@1")
    return folder / "model.zip"


def rows_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_folder_is_answered_past_its_bad_files_and_each_input_has_a_row(tmp_path, capsys):
    day, out = tmp_path / "=day", tmp_path / "=day" / "out"
    for name, crops in {
        "t1": [SOUND, BRUISED],
        "t2": [SOUND],
        "t3": [],
        "t4": [SOUND],
        "t10": [BRUISED],
    }.items():
        scan(day, name, crops)
    scan(day, "t5", [SOUND], wavelengths_nm=WAVELENGTHS - 500)
    (day / "t2.raw").write_bytes(b"cut short")
    (day / "t4.raw").unlink()
    Image.new("RGB", (9, 7)).save(day / "bench.png")
    (day / "notes.csv").write_text("sample,taster\n")
    for _ in range(2):  # the second run finds the first one's pictures in the folder
        answer, complaints, failure = brixel_predict(capsys, bundle(tmp_path), day, "--out", out)
        assert [(one["input"], one["value"]) for one in answer["results"]] == [
            ("=day/t1", "sound"),
            ("=day/t1", "bruised"),
            ("=day/t10", "bruised"),
        ]
        assert sorted(one["input"] for one in answer["errors"]) == ["=day/t2", "=day/t4", "=day/t5"]
        assert (complaints.count("skipped"), failure) == (3, "brixel: 3 of 6 inputs got no answer.")
    rows = {(row["input"], row["position"]): row for row in rows_in(out / "results.csv")}
    assert len(rows) == 7
    assert (
        float(rows["'=day/t1", "2"]["probability of bruised"])
        == answer["results"][1]["probabilities"]["bruised"]
    )
    assert rows["'=day/t3", ""]["warnings"] == "no_fruit"
    assert "1000" in rows["'=day/t5", ""]["error"]
    assert Path(answer["results"][2]["heatmaps"][0]["image"]).exists()


def test_one_bad_input_is_refused_with_its_own_message(tmp_path, capsys):
    scan(tmp_path / "day", "t1", [SOUND], counts=True)
    with pytest.raises(InputError, match="raw counts"):
        brixel_predict(capsys, bundle(tmp_path), tmp_path / "day")


def test_a_folder_of_tables_gives_intervals_and_codes(tmp_path, capsys):
    (tables := tmp_path / "tables").mkdir()
    for code, case in zip("ab", cases := orchard("number", 2, seed=1), strict=True):
        lines = [["sample", *WAVELENGTHS], [code, *case.observations[0].spectrum]]
        (tables / f"{code}.csv").write_text("\n".join(",".join(map(str, line)) for line in lines))
    trained("pls", "number")[0].save(tmp_path / "model.zip", name="")
    assert brixel_predict(capsys, tmp_path / "model.zip", tables, "--csv", tmp_path / "brix.csv")[2] is None
    rows = rows_in(tmp_path / "brix.csv")
    assert [row["sample"] for row in rows] == ["a", "b"]
    assert [float(row["value"]) for row in rows] == pytest.approx([case.label for case in cases], abs=0.5)
    assert all(float(row["low"]) < float(row["value"]) < float(row["high"]) for row in rows)


@pytest.mark.parametrize("settings", [{}, {"name_pattern": "{sample}_{view}"}])
def test_a_fruits_sides_get_one_answer_from_a_model_that_learned_so(settings, tmp_path, capsys):
    for name, crops in {
        "7_front": [SOUND],
        "7_back": [BRUISED],
        "8_front": [SOUND],
        "8_back": [SOUND],
        "9_front": [SOUND, SOUND],
        "9_back": [SOUND, BRUISED],
    }.items():
        scan(tmp_path / "day", name, crops)
    together, apart = (
        brixel_predict(capsys, bundle(tmp_path, scan_settings=settings, most_views=most), tmp_path / "day")[0]
        for most in (2, 1)
    )
    assert [one["value"][0] for one in together["results"]] == ["b", "s", *"sbss"]  # 9 is a tray
    assert len(apart["results"]) == 8


@pytest.mark.parametrize(
    "names",
    [
        "{fruit}_{modality}_{angle:03}",
        "{modality}/{fruit}_{angle}deg",
        "{fruit}/{modality}/{angle:03}",
        "{fruit}/{modality}_{angle}",
        "{fruit}/IMG{number}",
    ],
)
def test_photos_are_grouped_by_their_names_or_their_folders(names, tmp_path):
    views = [(modality, angle) for modality in ("rgb", "xray") for angle in (0, 120, 240)]
    for fruit in "C1", "C2":
        for number, (modality, angle) in enumerate(views, 4711):
            path = (
                tmp_path / f"{names.format(fruit=fruit, modality=modality, angle=angle, number=number)}.png"
            )
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
    accepts = {"modality": "rgb", "bands": 3, "wavelengths_nm": None, "units": None}
    subjects = subjects_at(
        [tmp_path], trained("pls", "class")[0].amended(accepts=accepts, most_views=6).manifest
    )
    assert [
        [fruit in capture.name for _, capture in one.views]
        for fruit, one in zip(("C1", "C2"), subjects, strict=True)
    ] == [[True] * 6] * 2
