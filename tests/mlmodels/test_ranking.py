import numpy as np
import pytest

from datasets.problems import InputError
from mlmodels.cases import Target
from mlmodels.comparison import rank
from mlmodels.metrics import CaseResult, Metrics
from mlmodels.report import Report


def report(answers, labels, *, views=1, tested=()):
    """`tested` holds (answer, label) pairs on the test side."""
    classes = ["a", "b"] if isinstance(labels[0], str) else []
    rows = [
        *((*pair, "fold-1") for pair in zip(answers, labels, strict=True)),
        *((*pair, "test") for pair in tested),
    ]
    cases = [
        CaseResult(
            key=f"{fruit}.{view}",
            sample=str(fruit),
            side=side,
            label=label,
            value=answer,
            probabilities={answer: 1} if classes else None,
            in_domain=True,
        )
        for fruit, (answer, label, side) in enumerate(rows)
        for view in range(views)
    ]
    target = Target("y", "class" if classes else "number")
    fixed = {"method": "pls", "wavelengths_nm": None, "units": None, "metrics": Metrics()}
    return Report(target=target, classes=classes, cases=cases, **fixed)


@pytest.mark.parametrize(("mistakes", "views", "clear"), [(4, 1, False), (5, 6, False), (6, 1, True)])
def test_a_win_is_clear_where_mcnemars_exact_test_on_fruit_says_so(mistakes, views, clear):
    labels = ["a"] * 100
    worse = ["b"] * mistakes + labels[mistakes:]
    ranking = rank([report(worse, labels, views=views), report(labels, labels, views=views)])

    assert [standing.index for standing in ranking.standings] == [1, 0]
    assert ranking.standings[1].behind == pytest.approx(mistakes / 100)
    assert ranking.clear_winner == clear


def test_pairing_tells_apart_a_small_steady_gap_and_the_test_set_has_no_say():
    errors, labels = np.random.default_rng(0).normal(0, 1, 40), [0.0] * 40
    ranking = rank([report(1.05 * errors, labels, tested=[(0, 0)]), report(errors, labels, tested=[(99, 0)])])

    assert (ranking.standings[0].index, ranking.clear_winner) == (1, True)
    assert ranking.standings[0].score == pytest.approx(np.sqrt(np.mean(errors**2)))


def test_models_validated_on_other_labels_are_not_ranked():
    with pytest.raises(InputError, match="same fruit"):
        rank([report([1.0, 2.0], [1.0, 2.0]), report([1.0, 2.0], [1.0, 3.0])])
