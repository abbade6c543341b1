"""A bruise that shows on one side in three."""

from dataclasses import replace

import numpy as np
import pytest

from datasets.problems import InputError
from tests.mlmodels.orchard import case_of, crop_of, fitted, flesh, tray_of

VIEWS = ("calyx", "side", "stem")


def three_sided(kind, count, seed=0):
    random, cases = np.random.default_rng(seed), []
    for number in range(count):
        brix, bruised = random.uniform(7, 13), number % 2
        for place, view in enumerate(VIEWS):
            crop = crop_of(flesh(random, brix, 2 * (bruised and place == number % 3)), random)
            case = case_of(
                crop, f"F{number}", brix if kind == "number" else ("sound", "bruised")[bruised], view
            )
            cases.append(replace(case, observations=(replace(case.observations[0], view=view),)))
    return cases


def scans_of(cases, folder):
    for case in cases:
        (own := folder / case.key).mkdir(parents=True)
        yield case.observations[0].view, tray_of([case.observations[0].load_crop()], own)


@pytest.mark.parametrize("method", ["pls", "evidence"])
def test_a_defect_in_any_view_counts_and_each_view_gets_its_map(method, tmp_path):
    model, report = fitted(method, "class", three_sided("class", 60))
    assert (report.metrics.test.samples, report.metrics.test.cases) == (15, 15)
    assert report.metrics.test.accuracy >= 0.9
    fresh = three_sided("class", 2, seed=1)
    [sound], [bruised] = (
        model.predict_views(list(scans_of(fresh[n : n + 3], tmp_path))).results for n in (0, 3)
    )
    assert (sound.value, bruised.value) == ("sound", "bruised")
    assert [look.view for look in bruised.looks] == list(VIEWS)
    assert np.argmax([np.nanmax(look.heat) for look in bruised.looks]) == 1


def test_apart_the_sound_sides_of_bruised_fruit_are_wrong():
    _, report = fitted("pls", "class", three_sided("class", 60), views="apart")
    assert report.metrics.test.cases == 45
    assert report.metrics.test.accuracy < 0.8


def test_views_that_have_labels_of_their_own_stay_apart():
    cases = [replace(case, label_is_for_view=True) for case in three_sided("class", 24)]
    assert fitted("pls", "class", cases)[1].metrics.test.cases == 18


def test_numbers_average(tmp_path):
    model, report = fitted("pls", "number", three_sided("number", 40), views="together")
    assert report.metrics.test.cases == 10
    scans = list(scans_of(three_sided("number", 1, seed=1), tmp_path))
    alone = [model.predict(scan).results[0].value for _, scan in scans]
    assert model.predict_views(scans).results[0].value == pytest.approx(np.mean(alone))


def test_a_tray_is_no_view_of_one_fruit(tmp_path):
    model, _ = fitted("pls", "number", cases := three_sided("number", 12))
    tray = tray_of([case.observations[0].load_crop() for case in cases[:2]], tmp_path)
    with pytest.raises(InputError, match="shows 2"):
        model.predict_views([("a", tray), ("b", tray)])
