"""Gives each sample its side, once. Only samples are split, so no fruit is ever on two sides. Light."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from datasets.problems import InputError
from mlmodels.accepts import align_cases, common_ground
from mlmodels.cases import Case, Side, Target
from mlmodels.copies import copied_samples
from mlmodels.kennard_stone import spanning
from mlmodels.split_rule import MAX_FOLDS, STUDY_RULES, SplitRule, require_trainable

__all__ = ["STUDY_RULES", "SplitRule", "assign_sides", "require_trainable"]

_SAMPLES_A_STRATUM, _MAX_STRATA = 4, 50
_KEPT_BACK = 2  # of each stratum, so that a rare class can still be both learned and validated
_MOST_COPIES = 4  # a spectrum that more fruit share is a blank or an idealised curve, not a slip

Samples = Mapping[str, Sequence[Case]]
Strata = Sequence[Sequence[str]]


def assign_sides(
    rule: SplitRule, target: Target, cases: Sequence[Case], assigned: Mapping[str, Side]
) -> dict[str, Side]:
    """Sides for the samples that have none yet, chosen to bring the whole split closest to the rule."""
    samples: dict[str, list[Case]] = defaultdict(list)
    for case in sorted(cases, key=lambda case: case.sample):
        samples[case.sample].append(case)
    sides = {sample: assigned[sample] for sample in samples if sample in assigned}
    if len(sides) == len(samples):
        return {}
    strata = _strata(target, samples, np.random.default_rng(rule.seed))
    sides |= dict.fromkeys(_test_samples(rule, target, samples, strata, sides), "test")
    if rule.folds_by:
        _fold_by_attribute(rule.folds_by, samples, sides)
    elif rule.validation_fraction:
        held_out = _draw(strata, sides, "fold-1", rule.validation_fraction, at_least=1)
        sides = dict.fromkeys(samples, "train") | sides | dict.fromkeys(held_out, "fold-1")
    else:
        _deal_folds(strata, sides, rule.folds)
    for original, *copies in _holding_one_spectrum(samples, first=assigned):
        for copy in copies:
            if not _is_dictated(rule, sides[original], sides[copy]):
                sides[copy] = sides[original]
    return {sample: sides[sample] for sample in samples if sample not in assigned}


def _holding_one_spectrum(samples: Samples, first: Mapping[str, Side]) -> list[list[str]]:
    """One measurement entered under two codes is one fruit. Those in `first` lead their groups."""
    in_order = sorted(samples, key=lambda sample: sample not in first)
    groups = copied_samples(case for sample in in_order for case in samples[sample])
    return [group for group in groups if len(group) <= _MOST_COPIES]


def _is_dictated(rule: SplitRule, *sides: Side) -> bool:
    """Whether the user, and not chance, put two samples on these sides."""
    return rule.kind in ("listed", "attribute") if "test" in sides else bool(rule.folds_by)


def _strata(target: Target, samples: Samples, random: np.random.Generator) -> Strata:
    """Shuffled groups of samples with like labels: the classes, or ranges of a number."""
    shuffled = [str(sample) for sample in random.permutation(np.array(list(samples), object))]
    if target.kind == "class":
        # A fruit whose label changes with time or view goes with the others that have the same labels.
        groups = defaultdict(list)
        for sample in shuffled:
            groups[frozenset(case.label for case in samples[sample])].append(sample)
        return list(groups.values())
    ranked = np.array(sorted(shuffled, key=lambda sample: _mean_label(samples[sample])), object)
    count = min(max(1, len(ranked) // _SAMPLES_A_STRATUM), _MAX_STRATA)
    ranges = [list(random.permutation(part)) for part in np.array_split(ranked, count)]
    return [ranges[index] for index in random.permutation(count)]


def _mean_label(cases: Sequence[Case]) -> float:
    return float(np.mean([float(case.label) for case in cases]))


def _test_samples(
    rule: SplitRule, target: Target, samples: Samples, strata: Strata, sides: Mapping[str, Side]
) -> list[str]:
    if rule.kind == "random":
        return _draw(strata, sides, "test", rule.test_fraction)
    if rule.kind in ("kennard_stone", "spxy"):
        groups = strata if target.kind == "class" else [list(samples)]
        return [sample for group in groups for sample in _not_spanning(rule, target, samples, group, sides)]
    values = _attribute_values(rule.attribute, samples) if rule.attribute else {one: one for one in samples}
    chosen = rule.tested_among(set(values.values()))
    return [sample for sample, value in values.items() if value in chosen and sample not in sides]


def _draw(
    strata: Strata, sides: Mapping[str, Side], side: Side, share: float, at_least: int = 0
) -> list[str]:
    """New samples that bring `side` up to its share, each from the stratum that is furthest short."""
    free = [[sample for sample in stratum if sample not in sides] for stratum in strata]
    held = np.array([sum(sides.get(sample) == side for sample in stratum) for stratum in strata])
    sizes = np.array([len(stratum) for stratum in strata])
    staying = np.array(
        [sum(sides.get(sample) not in ("test", side) for sample in stratum) for stratum in strata]
    )
    drawn = []
    for _ in range(max(at_least, round(share * sizes.sum())) - held.sum()):
        available = np.array([bool(samples) for samples in free])
        if not available.any():
            break
        shortfall = share * sizes - held - sizes.sum() * (staying <= _KEPT_BACK)
        stratum = np.where(available, shortfall, -np.inf).argmax()
        drawn.append(free[stratum].pop())
        held[stratum] += 1
        staying[stratum] -= 1
    return drawn


def _not_spanning(
    rule: SplitRule, target: Target, samples: Samples, group: Sequence[str], sides: Mapping[str, Side]
) -> list[str]:
    """The new samples that are left once training has the ones that span the group."""
    open_ = [sample for sample in sorted(group) if sides.get(sample) != "test"]
    if all(sample in sides for sample in open_):
        return []
    cases = [case for sample in open_ for case in samples[sample]]
    rows, _ = align_cases(common_ground(cases), cases)
    ends = np.cumsum([len(samples[sample]) for sample in open_])
    spectra = np.array([part.mean(axis=0) for part in np.split(rows, ends[:-1])])
    values = None
    if rule.kind == "spxy" and target.kind == "number":
        values = np.array([_mean_label(samples[sample]) for sample in open_])
    count = max(_KEPT_BACK, len(group) - round(rule.test_fraction * len(group)))
    training = spanning(spectra, values, count, np.array([sample in sides for sample in open_]))
    return [sample for sample, trains in zip(open_, training, strict=True) if not trains]


def _deal_folds(strata: Strata, sides: dict[str, Side], count: int) -> None:
    folds = [f"fold-{number}" for number in range(1, count + 1)]
    overall = Counter(sides.values())
    for stratum in strata:
        here = Counter(sides[sample] for sample in stratum if sample in sides)
        for sample in stratum:
            if sample not in sides:
                sides[sample] = min(
                    (here[fold], overall[fold], number, fold) for number, fold in enumerate(folds)
                )[-1]
                here[sides[sample]] += 1
                overall[sides[sample]] += 1


def _fold_by_attribute(attribute: str, samples: Samples, sides: dict[str, Side]) -> None:
    values = _attribute_values(attribute, {key: samples[key] for key in samples if sides.get(key) != "test"})
    if not 2 <= (count := len(set(values.values()))) <= MAX_FOLDS:
        raise InputError(
            "bad_split",
            f"Leaving out one {attribute} at a time needs 2 to {MAX_FOLDS} of them among the training fruit, "
            f"and there are {count}. Choose another attribute or kind of split.",
        )
    folds = {value: sides[sample] for sample, value in values.items() if sample in sides}
    last = max(
        (int(side.removeprefix("fold-")) for side in sides.values() if side.startswith("fold-")), default=0
    )
    for number, value in enumerate(sorted(set(values.values()) - set(folds)), last + 1):
        folds[value] = f"fold-{number}"
    sides.update({sample: folds[value] for sample, value in values.items() if sample not in sides})


def _attribute_values(attribute: str, samples: Samples) -> dict[str, str]:
    values = {}
    for sample, cases in samples.items():
        found = {case.attributes[attribute] for case in cases if attribute in case.attributes}
        if len(found) != 1:
            fault = f"several values of {attribute}" if found else f"no {attribute}"
            raise InputError(
                "bad_split",
                f"Sample {sample} has {fault}. A fruit stays on one side of a split, so each needs exactly "
                "one value: record it, or split by something else.",
            )
        values[sample] = found.pop()
    return values
