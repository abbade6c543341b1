from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError
from scipy.spatial.distance import pdist, squareform

from datasets.problems import InputError
from mlmodels.cases import Case, Observation
from mlmodels.kennard_stone import spanning
from mlmodels.splits import STUDY_RULES, SplitRule, assign_sides, require_trainable
from tests.mlmodels.orchard import TARGETS

RULES = STUDY_RULES | {
    "random": SplitRule(),
    "no test": SplitRule(test_fraction=0),
    "spxy": SplitRule(kind="spxy"),
    "a season": SplitRule(kind="attribute", attribute="batch", test_values=["0"]),
    "each batch": SplitRule(kind="attribute", attribute="batch"),
    "batch folds": SplitRule(kind="listed", test_samples=["F0", "F7", "F40"], fold_attribute="batch"),
    "listed": SplitRule(kind="listed", test_samples=["F0", "F7", "F40"]),
}
every_rule = pytest.mark.parametrize("name", RULES)
every_kind = pytest.mark.parametrize("kind", TARGETS)


def fruit(kind, count, random):
    """One to three views of each. A number differs between views."""
    cases = []
    for number in range(count):
        label = (
            str(random.choice(list("abc"), p=[0.5, 0.3, 0.2])) if kind == "class" else random.normal(10, 2)
        )
        for view in range(random.integers(1, 4)):
            seen = Observation(random.random(5, np.float32), None, None)
            own = label if kind == "class" else label + random.normal(0, 0.2)
            attributes = {"batch": str(number % 4), "view": str(view)}
            cases.append(Case(f"F{number}/{view}", f"F{number}", own, (seen,), attributes))
    return cases


@every_rule
@every_kind
def test_each_fruit_gets_one_side_once_however_the_dataset_grows(name, kind):
    for seed in range(8):
        random, rule = np.random.default_rng(seed), RULES[name].model_copy(update={"seed": seed})
        cases, sides = fruit(kind, 60, random), {}
        for size in [*sorted(random.integers(8, 60, 3)), 60]:
            known = [case for case in cases if int(case.sample[1:]) < size]
            new = assign_sides(rule, TARGETS[kind], known, sides)
            assert set(new) == {case.sample for case in known} - set(sides)
            sides |= new
        tested = {sample for sample, side in sides.items() if side == "test"}
        if rule.kind == "listed":
            assert tested == set(rule.test_samples)
        elif rule.kind == "attribute":
            assert tested == {case.sample for case in cases if case.attributes["batch"] in rule.test_values}
        else:
            assert len(tested) == pytest.approx(60 * rule.test_fraction, abs=2 * (rule.kind != "random"))
        counts = Counter(side for side in sides.values() if side.startswith("fold"))
        if rule.folds_by:
            pairs = {
                (case.attributes["batch"], sides[case.sample]) for case in cases if case.sample not in tested
            }
            assert len(pairs) == len(counts) == 4
        elif rule.validation_fraction:
            assert counts == {"fold-1": 12}
        else:
            assert len(counts) == 5
            assert max(counts.values()) - min(counts.values()) <= 3


@every_rule
@every_kind
def test_the_order_of_the_cases_does_not_matter(name, kind):
    cases = fruit(kind, 30, np.random.default_rng(0))
    forwards, backwards = (
        assign_sides(RULES[name], TARGETS[kind], some, {}) for some in (cases, cases[::-1])
    )
    assert forwards == backwards


def test_a_random_split_is_stratified_and_follows_its_seed():
    cases = fruit("class", 80, np.random.default_rng(0))
    labels = {case.sample: case.label for case in cases}
    splits = [assign_sides(SplitRule(seed=seed), TARGETS["class"], cases, {}) for seed in range(5)]
    assert splits[0] != splits[1]
    for sides in splits:
        tested = Counter(labels[sample] for sample in sides if sides[sample] == "test")
        assert tested == pytest.approx({label: n / 4 for label, n in Counter(labels.values()).items()}, abs=1)


@pytest.mark.parametrize("with_values", [False, True], ids=["kennard_stone", "spxy"])
def test_spanning_picks_what_the_textbook_algorithm_does(with_values):
    random = np.random.default_rng(0)
    spectra, values = random.random((300, 7)), random.random(300)
    parts = [pdist(spectra), pdist(values[:, None])][: 1 + with_values]
    distances = squareform(sum(part / part.max() for part in parts))
    picked = list(np.unravel_index(distances.argmax(), distances.shape))
    while len(picked) < 40:
        picked.append(distances[picked].min(axis=0).argmax())
    found = spanning(spectra, values if with_values else None, 40, np.zeros(300, bool))
    assert set(np.flatnonzero(found)) == set(picked)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"kind": "attribute", "attribute": "view", "test_values": ["0"]}, "several values of view"),
        ({"kind": "attribute", "attribute": "season"}, "has no season"),
        (
            {"kind": "attribute", "attribute": "batch", "test_values": ["9"]},
            "No labelled fruit has the batch 9",
        ),
        ({"kind": "listed", "test_samples": ["G1"]}, "the code G1"),
    ],
)
def test_a_split_that_cannot_be_made_says_why(rule, words):
    with pytest.raises(InputError, match=words):
        assign_sides(SplitRule(**rule), TARGETS["class"], fruit("class", 20, np.random.default_rng(0)), {})


@pytest.mark.parametrize(
    "rule",
    [
        {"kind": "listed"},
        {"attribute": "batch"},
        {"test_fraction": 0.6, "validation_fraction": 0.4},
        {"by": "scan"},
    ],
)
def test_rules_that_make_no_sense_are_refused(rule):
    with pytest.raises(ValidationError):
        SplitRule(**rule)


@pytest.mark.parametrize(
    ("kind", "labels", "code"),
    [
        ("class", "aaabbb", "too_few_labels"),
        ("class", "aaaaaaaaabb", "too_few_labels"),
        ("class", "a" * 12, "one_class"),
        ("class", [f"c{number // 3}" for number in range(180)], "too_many_classes"),
        ("number", [9.5] * 12, "constant_target"),
        ("number", [*range(12), float("nan")], "bad_label"),
    ],
)
def test_labels_that_nothing_could_learn_are_refused_however_many_views_there_are(kind, labels, code):
    with pytest.raises(InputError) as refusal:
        require_trainable(
            TARGETS[kind], [(f"F{n}", label) for n, label in enumerate(labels)] * 4, SplitRule()
        )
    assert refusal.value.code == code


@pytest.mark.parametrize("name", ["random", "no test", "spxy"])
def test_one_spectrum_under_two_codes_stays_on_one_side(name):
    cases = fruit("number", 40, np.random.default_rng(0))
    copies = [replace(case, sample=f"copy of {case.sample}") for case in cases[::2]]
    sides = assign_sides(RULES[name], TARGETS["number"], cases + copies, {})
    assert [sides[case.sample] for case in copies] == [sides[case.sample] for case in cases[::2]]
    assert len(set(sides.values())) >= 5
