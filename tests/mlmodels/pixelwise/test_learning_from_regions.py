from dataclasses import replace

import numpy as np
import pytest
import spectral
import torch

import mlmodels
from datasets.problems import InputError
from mlmodels.comparison import rank
from mlmodels.pixelwise.front import fit_front
from mlmodels.pixelwise.patches import study_labels
from mlmodels.pixelwise.surface import Drawn, Marked, Markings, Surface
from mlmodels.plots import plots_of
from mlmodels.splits import SplitRule
from tests.mlmodels.pixelwise.spotted import ACROSS, OVAL, crop_with, fruit, learn, learned, marked, spot
from tests.mlmodels.portable.cards import answer_in, examples_in

both = pytest.mark.parametrize("method", ["stacking", "patch_cnn"])
BRUISE = spot(19, 9, 4.5)
ONE_FIT = SplitRule(kind="listed", test_samples=["F02"])


def codes(report):
    return {warning.code for warning in report.warnings}


@both
def test_it_finds_a_new_bruise_and_reports_by_fruit_pixel_and_timepoint(method):
    model, report = learned(method)
    found = model.class_map(Surface(crop_with(BRUISE, 99))).classes == 0
    assert (found & BRUISE).sum() / (found | BRUISE).sum() > 0.7
    assert (report.metrics.test.accuracy, model.manifest.verdict.learned, codes(report)) == (1, True, set())
    by_time = report.by_attribute["validation"]["timepoint"]
    assert list(by_time) == ["3h", "24h"]
    assert all(figures.pixels.balanced_accuracy > 0.9 for figures in by_time.values())
    names = {plot.name for plot in plots_of(report)}
    assert {"class_maps", "mnf_images", "mnf_eigenvalues", "spectra", "damaged_shares"} <= names
    assert ({"kernels", "feature_maps"} <= names) == (method == "patch_cnn")


@both
def test_the_model_cards_recipe_gives_the_same_answers(method, tmp_path):
    model = learned(method)[0]
    assert model.save(tmp_path / "model.zip", name="trial") == []
    answer = answer_in(examples_in(tmp_path / "model.zip", tmp_path)[0], tmp_path)
    for damage in BRUISE, spot(8, 12, 2.2) | spot(20, 8, 1) | (ACROSS < 2):
        crop = replace(crop_with(damage, 5), usable=OVAL & ~spot(16, 9, 2))
        expected = model.judge(model.class_map(Surface(crop)).shares)
        assert answer(crop.values, crop.mask, crop.usable) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_the_quick_way_gives_what_the_plain_layers_give(preset):
    stack = learn("stacking", [fruit(number) for number in range(3)], ONE_FIT, preset=preset)[0].predictor
    for column, learner in enumerate(stack.learners):  # so that one with no weight is seen too
        stack.judge.weight[:] = 0
        stack.judge.weight[2 * column, 0] = 3
        surface = Surface(crop_with(ACROSS / 22))
        plain = stack(torch.from_numpy(surface.pixels)).numpy()
        assert np.ptp(plain[:, 0]) > 0.001, learner
        assert np.quantile(np.abs(stack.look(surface)[:, OVAL].T - plain), 0.99) < 0.005 * np.ptp(
            plain[:, 0]
        ), learner


def test_the_mnf_is_spectrals_with_noise_from_a_low_pass_filter():
    surface = Surface(crop_with(ACROSS / 22))
    drawn = Drawn.of(surface, {"a": ACROSS < 11, "b": ACROSS >= 11}, 1000)
    rows, low_pass = Markings([Marked("F", 30, drawn, None, None)], ["a", "b"], None, None, 0).pixels(9000)
    settings = {"scatter": "none", "selection": "none", "components": 4, "discriminant": False}
    _, findings = fit_front(rows, low_pass, **settings, progress=None)
    noise = (rows.spectra - low_pass) * (9 / 8) ** 0.5
    theirs = spectral.mnf(*(spectral.calc_stats(one[None].astype(float)) for one in (rows.spectra, noise)))
    assert findings["mnf"]["eigenvalues"] == pytest.approx(theirs.napc.eigenvalues[:20], rel=0.02)


def test_inner_folds_keep_fruit_whole_unless_one_alone_holds_a_class():
    def groups(*regions):
        drawn = [Drawn.of(Surface(crop_with(BRUISE)), one, 50) for one in regions]
        every = [Marked(f"F{place // 2}", 30, one, None, None) for place, one in enumerate(drawn)]
        return len(set(Markings(every, ["a", "b"], None, None, 0).pixels(9000)[0].samples))

    two = {"a": BRUISE, "b": ~BRUISE}
    assert groups(two, two, two, two) == 2
    assert groups(two, two) > 10


@pytest.mark.parametrize("learner", ["svm", "random_forest", "sam"])
def test_a_base_learner_alone_maps_classes_and_comes_back_from_its_bundle(learner, tmp_path):
    model, report = learn(learner, [fruit(number) for number in range(3)], ONE_FIT, learn_from="regions")
    assert report.metrics.test.pixels.balanced_accuracy > 0.9
    assert model.save(tmp_path / "model.zip", name="trial") == []
    assert list(mlmodels.load(tmp_path / "model.zip").predictor.learners) == [learner]


def test_with_no_sound_fruit_the_threshold_is_stated_and_the_report_says_so():
    model, report = learn("stacking", [fruit(number) for number in range(3)], ONE_FIT)
    assert (model.manifest.verdict.area_threshold, model.manifest.verdict.learned) == (0.01, False)
    assert codes(report) == {"false_alarms_not_measured", "no_validation"}
    assert report.metrics.validation is None


def test_with_no_sound_class_there_are_shares_and_models_are_ranked_by_pixel():
    cases, rule = [fruit(number, names=("fat", "meat")) for number in range(3)], SplitRule(test_fraction=0)
    reports = [learn("sam", cases, rule, learn_from="regions", max_angle=one)[1] for one in (1e-6, None)]
    assert codes(reports[1]) == {"no_sound_class"}
    assert reports[1].cases[0].damaged_share is None
    assert reports[1].cases[0].shares["fat"] == pytest.approx(spot(9, 8, 4).sum() / OVAL.sum(), abs=0.02)
    ranking = rank(reports)
    assert (ranking.figure, ranking.standings[0].index) == ("pixel_accuracy", 1)
    assert ranking.standings[0].score == pytest.approx(reports[1].metrics.validation.pixels.accuracy)


def test_regions_of_one_class_are_refused_with_advice():
    cases = [fruit(number) for number in range(3)]
    cases = [
        replace(case, observations=(replace(case.observations[0], load_regions={"bruised": BRUISE}.copy),))
        for case in cases
    ]
    with pytest.raises(InputError, match="Mark sound skin too"):
        learn("stacking", cases, ONE_FIT)


def test_the_studys_rule_labels_patches():
    """Three patches in a row: 3/8 damaged, 1/8 damaged and 5/8 sound, and 3/4 background."""
    columns = torch.arange(32).expand(16, 32)
    damaged, inside = (columns >= 4) & (columns < 10), columns < 20
    marks = torch.stack([damaged, inside & ~damaged]).float()
    assert study_labels(marks, inside, 16, torch.tensor([False, True])).tolist() == [0, 1, 2]


def test_the_studys_network_learns_from_three_bands():
    def darkened(number):
        crop, lesion = crop_with(BRUISE, number), spot(12 + 3 * number, 10, 6)
        crop.values[lesion] *= 0.2
        return marked(crop, f"F{number:02}", "bruised", {"bruised": lesion, "sound": ~lesion})

    cases = [darkened(number) for number in range(3)]
    model, report = learn("patch_cnn", cases, ONE_FIT, preset="paper", side=64, patch=16, epochs=40)
    assert model.predictor.network.first[0].weight.shape == (6, 3, 5, 5)
    assert model.predictor.network.cpu()(torch.zeros(1, 3, 64, 64)).shape == (1, 3, 7, 7)
    assert report.metrics.test.pixels.balanced_accuracy > 0.8
