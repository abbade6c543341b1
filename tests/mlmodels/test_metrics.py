import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from mlmodels.intervals import half_width, with_crossed_intervals
from mlmodels.metrics import CaseResult, figures


def results(labels, values, views=1):
    return [
        CaseResult(key=f"{n}/{view}", sample=str(n), side="test", label=label, value=value, in_domain=True)
        for n, (label, value) in enumerate(zip(labels, values, strict=True))
        for view in range(views)
    ]


@pytest.mark.parametrize("seed", range(6))
def test_class_figures_match_scikit_learn(seed):
    random, classes = np.random.default_rng(seed), list("abcd")
    labels = random.choice(classes[: 3 + seed % 2], 37).tolist()  # d is never answered, and sometimes absent
    values = [
        label if label != "d" and random.random() < 0.6 else "abc"[random.integers(3)] for label in labels
    ]
    found = figures(results(labels, values), classes, "b")
    expected = metrics.precision_recall_fscore_support(labels, values, average="macro", zero_division=0)
    assert (found.precision, found.recall, found.f1) == pytest.approx(expected[:3])
    assert found.accuracy == pytest.approx(metrics.accuracy_score(labels, values))
    confusion = metrics.confusion_matrix(labels, values, labels=classes)
    assert [list(row.values()) for row in found.confusion.values()] == confusion.tolist()
    assert found.guess["accuracy"] == pytest.approx(labels.count("b") / 37)


@pytest.mark.parametrize("level", [10, 1e8])
def test_number_figures_match_scikit_learn(level):
    random = np.random.default_rng(0)
    labels = random.normal(level, 2, 41)
    values = labels + random.normal(0.3, 1, 41)
    found, rmse = figures(results(labels, values), [], level), metrics.root_mean_squared_error(labels, values)
    assert found.rmse == pytest.approx(rmse)
    assert found.mae == pytest.approx(metrics.mean_absolute_error(labels, values))
    assert found.r2 == pytest.approx(metrics.r2_score(labels, values))
    assert found.r == pytest.approx(stats.pearsonr(labels, values).statistic)
    assert found.bias == pytest.approx(np.mean(values - labels))
    assert found.rpd == pytest.approx(labels.std(ddof=1) / rmse)
    assert found.guess["rmse"] == pytest.approx(metrics.root_mean_squared_error(labels, [level] * 41))


def test_confidence_counts_fruit_and_not_their_views():
    labels, values = ["a"] * 100 + ["b"] * 100, ["a"] * 140 + ["b"] * 60
    once, often = (figures(results(labels, values, views), ["a", "b"], "a") for views in (1, 5))
    assert once.confidence["accuracy"] == pytest.approx(stats.binomtest(160, 200).proportion_ci(), abs=0.015)
    assert (often.samples, often.cases, often.confidence) == (200, 1000, once.confidence)


def test_a_perfect_score_on_ten_fruit_is_not_certain():
    found = figures(results("ab" * 5, "ab" * 5), ["a", "b"], "a")
    assert found.confidence["accuracy"] == pytest.approx(stats.binomtest(10, 10).proportion_ci())


def test_nor_is_a_score_of_nothing_on_three():
    found = figures(results("aba", "bab"), ["a", "b"], "a")
    assert found.confidence["accuracy"] == pytest.approx(stats.binomtest(0, 3).proportion_ci())


def test_undefined_figures_are_null():
    found = figures(results([9.0], [10.0]), [], 9.5)
    assert (found.rmse, found.r, found.r2, found.rpd, found.confidence) == (1, None, None, None, {})


@pytest.mark.parametrize("count", [6, 19, 99])
def test_intervals_hold_nine_new_fruit_in_ten(count):
    random = np.random.default_rng(0)
    halves = [half_width(results([0.0] * count, random.standard_normal(count))) for _ in range(200)]
    assert np.mean(2 * stats.norm.cdf(halves) - 1) == pytest.approx(0.9, abs=0.025)


def test_a_fruit_with_many_views_does_not_narrow_an_interval():
    errors = results([0.0] * 19, np.arange(1.0, 20))
    assert half_width(errors) == half_width(errors + errors[:1] * 100) == 18


def test_a_folds_own_errors_do_not_set_its_intervals():
    close, far = results([0.0] * 9, [1.0] * 9), results([0.0] * 9, [5.0] * 9)
    assert {result.interval for result in with_crossed_intervals([close, far])} == {(-4, 6), (4, 6)}
