from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch

from benchmarks.labelled_fruit import DEFECT, quietly
from datasets.problems import InputError
from mlmodels.cases import TrainingSet
from mlmodels.methods.evidence import PixelScorer
from mlmodels.training import train
from tests.mlmodels.methods.test_sstn import simulated
from tests.mlmodels.orchard import ROUND, case_of, crop_of, fitted, flesh, orchard, tray_of


def marked_case(number, fruit, crop):
    case = case_of(crop, f"F{number}", fruit.label)
    if fruit.label in ("healthy", "frost"):
        return case
    regions = {fruit.label.replace("bruised", "bruise"): fruit.defect_mask, "calyx": fruit.calyx_mask}
    marks = {"region_classes": tuple(regions), "load_regions": lambda: regions}
    return replace(case, observations=(replace(case.observations[0], **marks),))


@cache
def on_simulated_fruit():
    cases = [marked_case(number, *pair) for number, pair in enumerate(simulated(range(100, 111), 48))]
    sides = {case.sample: "train" if number < 40 else "test" for number, case in enumerate(cases)}
    return train(TrainingSet(DEFECT, cases, sides), "evidence", {"side": 28}, quietly)


def test_from_forty_labels_alone_it_names_and_outlines_the_defects_of_fresh_simulated_fruit():
    _, report = on_simulated_fruit()
    own = report.maps.figures[0]
    assert report.metrics.test.accuracy >= 0.95
    assert (own.kind, report.maps.with_regions) == ("evidence", 24)
    assert own.peak_inside >= 0.95
    assert own.iou >= 0.8
    assert own.calm >= 0.9
    assert own.deletion.area < report.maps.random.area - 0.25


def test_a_defects_score_is_the_log_mean_exp_of_the_fruits_pixels_and_sound_is_zero():
    torch.manual_seed(0)
    network = PixelScorer(5, 3, sound=1, width=8).eval().requires_grad_(False)
    network.log_sharpness.copy_(torch.tensor([0.5, 3]).log())
    images = torch.randn(1, 16, 12, 5) * torch.from_numpy(ROUND)[..., None]
    first, second = network.pixel_scores(network.maps(images))[0][ROUND].T
    expected = [2 * (first / 2).exp().mean().log(), 0, (3 * second).exp().mean().log() / 3]
    np.testing.assert_allclose(network(images)[0], expected, atol=1e-5)
    assert network(0 * images).tolist() == [[0, 0, 0]]


def test_it_asks_for_a_sound_class_that_it_cannot_tell_by_name():
    cases = [replace(case, label={"sound": "A", "bruised": "B"}[case.label]) for case in orchard("class", 8)]
    with pytest.raises(InputError, match="sound_class to one of A, B"):
        fitted("evidence", "class", cases)
    assert fitted("evidence", "class", cases, sound_class="A", epochs=1)[0].manifest.sound_class == "A"


def three_sides(random, number):
    """Every other fruit has a bruise, on one side."""
    brix, cases = random.uniform(7, 13), []
    for side in range(3):
        crop = crop_of(flesh(random, brix, 0), random)
        if number % 2 and side == number % 3:
            crop.values[5:10, 3:8] += flesh(np.random.default_rng(0), 10, 2) - flesh(
                np.random.default_rng(0), 10, 0
            )
        case = case_of(crop, f"F{number}", ("sound", "bruised")[number % 2], side)
        cases.append(replace(case, observations=(replace(case.observations[0], view=f"side {side}"),)))
    return cases


@pytest.mark.parametrize("method", ["evidence", "sstn"])
def test_a_bruise_on_one_side_in_three_does_not_teach_that_sound_sides_are_bruised(method, tmp_path):
    random = np.random.default_rng(0)
    cases = [case for number in range(30) for case in three_sides(random, number)]
    sides = {case.sample: "train" for case in cases}
    options = {"side": 16, "components": 6, "epochs": 45}
    model, _ = train(TrainingSet(DEFECT, cases, sides), method, options, quietly)
    crops = [case.observations[0].load_crop() for number in (0, 1, 5) for case in three_sides(random, number)]
    chances = [one.probabilities["bruised"] for one in model.predict(tray_of(crops, tmp_path)).results]
    np.testing.assert_allclose(chances, [0, 0, 0, 0, 1, 0, 0, 0, 1], atol=0.15)
