import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from mlmodels.deciding_bands import deciding_bands
from mlmodels.map_measures import agreement
from mlmodels.splits import SplitRule
from tests.mlmodels.orchard import WAVELENGTHS, crops_in, fitted, orchard, trained, tray_of

NEW = crops_in(orchard("class", 2, seed=1))  # a sound fruit, and a bruised one


def test_peak_and_iou_of_known_maps():
    heat = np.array([[np.nan, 9, 8, 0], [1, 7, 2, 3]], np.float32)
    assert agreement(heat, heat >= 7) == (True, 1)
    assert agreement(heat, (heat == 8) | (heat == 0)) == (False, 1 / 3)
    assert not agreement(0 * heat, heat == 9)[0]


def test_the_gallery_shows_the_same_test_fruit_for_each_method_and_then_its_mistakes():
    cases = orchard("class", 40)
    cases[39] = replace(cases[39], label="sound")
    rule = SplitRule(kind="listed", test_samples=[case.sample for case in cases[20:]], folds=2)
    reports = [fitted(method, "class", cases, rule)[1] for method in ("pls", "cnn2d")]
    first, second = ([fruit.sample for fruit in report.maps.gallery] for report in reports)
    assert first[:8] == second[:8]
    assert set(first + second) <= set(rule.test_samples)
    for report in reports:
        shown = {fruit.sample: fruit for fruit in report.maps.gallery}
        assert (shown["F0-039"].right, shown["F0-039"].value) == (False, "bruised")
        assert Image.open(io.BytesIO(report.pictures[shown["F0-039"].image])).format == "PNG"


def test_with_no_test_set_maps_are_measured_on_a_fold_by_the_fit_that_left_it_out():
    _, report = fitted("pls", "number", orchard("number", 30), SplitRule(test_fraction=0, folds=3))
    held_out = [case.value for case in report.cases if case.side == "fold-1"]
    assert (report.maps.part, report.maps.cases) == ("validation", len(held_out))
    assert report.maps.random.scores[0] == pytest.approx(np.mean(held_out), abs=1e-3)


@pytest.mark.parametrize(
    ("method", "kind"),
    [("evidence", "evidence"), ("evidence", "grad_cam"), ("cbam", "score_cam"), ("sstn", "grad_cam")],
)
def test_a_map_that_found_nothing_says_so(method, kind, tmp_path):
    prediction = trained(method, "class")[0].predict(tray_of(NEW, tmp_path), explain=kind)
    maps = [result["heatmaps"][0] for result in prediction.export(lambda name, _: name)["results"]]
    assert [(one["kind"], one["found_nothing"]) for one in maps] == [(kind, True), (kind, False)]


@pytest.mark.parametrize(
    ("method", "kind", "fruit", "nm"),
    [
        ("evidence", "class", 1, 1325),
        ("sstn", "class", 1, 1325),
        ("pls", "class", 1, 1325),
        ("pls", "number", 0, 1135),
    ],
)
def test_an_answer_names_the_absorption_band_that_decided_it(method, kind, fruit, nm, tmp_path):
    model, scan = trained(method, kind)[0], tray_of(NEW, tmp_path)
    assert "wavelengths" not in model.predict(scan).results[fruit].details
    found = model.predict(scan, wavelengths=True).results[fruit].details["wavelengths"]
    assert len(found["weights"]) == len(WAVELENGTHS)
    assert found["peaks"][0]["nm"] == pytest.approx(nm, abs=45)


def test_peaks_stand_apart_and_an_answer_that_no_band_moves_has_none():
    effects = np.interp(np.arange(100), [10, 20, 21, 30, 60, 70, 80], [0, 1, 1, 0, 0, 2, 0])
    assert deciding_bands(effects, None)["peaks"] == [
        {"band": 71, "nm": None, "weight": 1},
        {"band": 21, "nm": None, "weight": 0.5},
    ]
    assert deciding_bands(0 * effects, None)["peaks"] == []
