from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy.signal import savgol_filter

import mlmodels
from benchmarks.labelled_fruit import DEFECT, quietly
from datasets.fruit import Crop
from datasets.problems import InputError
from datasets.simulator import simulate_tray
from mlmodels import shelf
from mlmodels.accepts import Alignment
from mlmodels.cases import TrainingSet
from mlmodels.registry import method_named
from mlmodels.training import train
from tests.mlmodels.orchard import WAVELENGTHS, case_of, crops_in, fitted, flesh, orchard, tray_of


def simulated(seeds, bands, classes=None):
    trays = (
        simulate_tray(seed, rows=2, columns=4, height=100, width=200, bands=bands, classes=classes)
        for seed in seeds
    )
    return [(fruit, tray.crop(fruit)) for tray in trays for fruit in tray.fruit]


def trained_on(pairs, **options):
    cases = [case_of(crop, f"F{number}", fruit.label) for number, (fruit, crop) in enumerate(pairs)]
    sides = {case.sample: "train" for case in cases}
    return train(TrainingSet(DEFECT, cases, sides), "sstn", options, quietly)


def test_defaults_name_and_find_the_defects_of_fresh_simulated_fruit():
    model, _ = trained_on(simulated(range(10), 48))
    right, inside, sound = [], [], []
    for fruit, crop in simulated(range(50, 58), 48):
        output, heat = model.look_at(model.frame.fit(crop, Alignment()), "score_cam")
        heat = model.frame.restore(heat, np.ones_like(heat, bool), crop.mask)
        right.append(model.manifest.classes[output.argmax()] == fruit.label)
        if fruit.label == "healthy":
            sound.append(np.nanmax(heat) / model.manifest.heat_scale[1])
        elif fruit.label != "frost":
            inside.append(fruit.defect_mask.flat[np.nanargmax(heat)])
    assert np.mean(right) >= 0.9
    assert np.mean(inside) >= 0.85
    assert np.median(sound) < 0.05


def test_a_bruise_that_only_darkens_is_told_from_curvature_and_uneven_light():
    random, (down, right) = np.random.default_rng(0), np.mgrid[-1:1:30j, -1:1:26j]
    mask, cases = np.hypot(down, right) < 1, []
    for number in range(90):
        light = random.uniform(0.8, 1.2) + random.normal(0, 0.1) * down + random.normal(0, 0.1) * right
        light *= 0.5 + 0.5 * np.sqrt(np.maximum(0, 1 - down**2 - right**2))
        spot = np.hypot(down - random.uniform(-0.5, 0.5), right - random.uniform(-0.5, 0.5)) < 0.25
        values = (light * (1 - 0.1 * spot * (number % 2)))[..., None] * flesh(random, 10, 0)
        values += random.normal(0, 0.005, values.shape)
        crop = Crop(values.astype(np.float32), mask, mask, WAVELENGTHS, "reflectance")
        cases.append(case_of(crop, f"F{number}", ("sound", "bruised")[number % 2]))
    sides = {case.sample: "train" if number < 50 else "test" for number, case in enumerate(cases)}
    _, report = train(TrainingSet(DEFECT, cases, sides), "sstn", {"side": 24}, quietly)
    assert report.metrics.test.accuracy >= 0.9


def test_the_paper_preset_is_the_studys_network_on_the_studys_input():
    pairs = simulated([0], 256, classes=["healthy", "bruised"])
    model, report = trained_on(pairs, preset="paper", epochs=1)
    crop, network = pairs[0][1], model.predictor.network
    kept = (crop.wavelengths_nm >= 1000) & (crop.wavelengths_nm <= 1600)
    assert model.manifest.accepts.wavelengths_nm == crop.wavelengths_nm[kept].tolist()
    square = model.frame.fit(crop, model.manifest.accepts.align("", 256, crop.wavelengths_nm))
    assert square.inside.sum() == crop.mask.sum()
    assert model.predictor.features(square).shape == (120, 120, kept.sum()) == (120, 120, 181)

    slopes = savgol_filter(square.pixels.astype(float), 11, 2, deriv=1)
    expected = slopes / np.linalg.norm(slopes, axis=1, keepdims=True)
    np.testing.assert_allclose(model.predictor.features.correct(square)[0].cpu(), expected, atol=2e-3)
    assert network.embedding.in_features == 12 * 12 * 181
    assert len(network.positions) == 100
    assert [type(layer) for layer in network.head] == [torch.nn.Linear, torch.nn.GELU, torch.nn.Linear]
    assert report.curves["epochs"] == [1]


def test_the_studys_band_range_is_dropped_with_a_warning_for_another_camera():
    visible = [
        replace(case, observations=(replace(seen, wavelengths_nm=seen.wavelengths_nm - 600),))
        for case in orchard("class", 8)
        for seen in case.observations
    ]
    model, report = fitted("sstn", "class", visible, preset="paper", epochs=1)
    assert model.manifest.accepts.bands == 24
    assert "band_range_ignored" in [warning.code for warning in report.warnings]


def test_fruit_that_outgrow_memory_train_the_same_model_from_disk(monkeypatch):
    _, in_memory = fitted("sstn", "class", orchard("class", 8), epochs=2)
    monkeypatch.setattr(shelf, "MEMORY_BYTES", 1000)
    assert fitted("sstn", "class", orchard("class", 8), epochs=2)[1].cases == in_memory.cases


@pytest.mark.parametrize("options", [{"side": 30}, {"side": 160, "patch": 2}, {"low_nm": 9, "high_nm": 8}])
def test_options_that_make_no_network_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        method_named("sstn").parse_options(options)


def test_a_bundle_from_the_first_release_gives_the_answers_and_maps_that_it_gave_then(tmp_path):
    model = mlmodels.load(Path(__file__).with_name("first-sstn.zip"))
    scan = tray_of(crops_in(orchard("class", 2, seed=1)), tmp_path)
    found = [(one.probabilities["bruised"], np.nanmax(one.heat)) for one in model.predict(scan).results]
    np.testing.assert_allclose(found, [(0.453652, 0.532105), (0.529189, 0.618583)], atol=1e-4)
    assert model.predict(scan, explain="grad_cam").results[1].heat.shape == (16, 12)
