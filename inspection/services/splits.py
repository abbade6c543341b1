"""Stored splits: each gives a sample its side once."""

import re

from django.db import transaction

from datasets.problems import InputError
from inspection.errors import Conflict
from inspection.models import Attribute, Dataset, Split
from inspection.services.attributes import attribute_named
from inspection.services.codes import samples_coded
from inspection.services.datasets import lock
from inspection.services.visibility import attributes_of
from inspection.validation import validated
from mlmodels.registry.spellings import plain
from mlmodels.split_rule import SplitRule

DEFAULT = "default"


def rule_of(split: Split) -> SplitRule:
    return SplitRule.model_validate(split.rule)


@transaction.atomic
def split_for(*, dataset: Dataset, given: object) -> Split:
    """`given` is a stored split's name, a rule, or None for the default. One rule is one split."""
    lock(dataset)
    splits = list(dataset.splits.all())
    taken = {split.name: split for split in splits}
    if isinstance(given, str) and given not in taken:
        given = _rule_in_short(given) or given
    if given is None or isinstance(given, str):
        return _named(dataset, taken, DEFAULT if given is None else given)
    if not isinstance(given, dict):
        raise InputError("invalid_split", 'split is a stored split\'s name, or a rule such as {"seed": 1}.')
    rule = validated(SplitRule, given, "split")
    if not any(rule_of(split) == rule for split in splits):  # a listed fruit may have been renamed since
        rule = _with_known_codes(dataset, rule)
    if same := [split for split in splits if rule_of(split) == rule]:
        return same[0]
    if rule == SplitRule() and DEFAULT not in taken:
        return _named(dataset, taken, DEFAULT)
    name = next(name for number in range(1, len(taken) + 2) if (name := f"{rule.kind}-{number}") not in taken)
    return dataset.splits.create(name=name, rule=rule.model_dump())


def _rule_in_short(text: str) -> dict[str, object] | None:
    """A kind that needs nothing more, or a ratio of training, validation if any, and test."""
    if plain(text) in ("random", "kennard_stone", "spxy"):
        return {"kind": text}
    if not re.fullmatch(r"[1-9][0-9]?(:[1-9][0-9]?){1,2}", text):
        return None
    parts = [int(part) for part in text.split(":")]
    shares = [part / sum(parts) for part in reversed(parts[1:])]
    return dict(zip(("test_fraction", "validation_fraction"), shares, strict=False))


def _with_known_codes(dataset: Dataset, rule: SplitRule) -> SplitRule:
    """A misspelt code would leave its fruit among the training fruit, with no sign of it."""
    known = samples_coded(dataset, rule.test_samples)
    if unknown := [code for code in rule.test_samples if code not in known]:
        raise InputError(
            "unknown_test_values",
            f"{dataset} has no sample {', '.join(unknown[:5])}{' and more' * (len(unknown) > 5)}. "
            "Correct test_samples, or add those fruit first.",
        )
    return rule.model_copy(update={"test_samples": [known[code].code for code in rule.test_samples]})


def _named(dataset: Dataset, splits: dict[str, Split], name: str) -> Split:
    if name in splits:
        return splits[name]
    if name == DEFAULT:
        return dataset.splits.create(name=DEFAULT, rule=SplitRule().model_dump())
    known = ", ".join(dict.fromkeys([DEFAULT, *splits]))
    raise InputError(
        "unknown_split", f"{dataset} has no split {name!r}. Choose from {known}, or give a rule."
    )


@transaction.atomic
def create_split(*, dataset: Dataset, name: str, rule: object) -> Split:
    """Naming one `default`, before the first training, sets the dataset's default."""
    lock(dataset)
    if dataset.splits.filter(name=name).exists():
        raise Conflict("name_taken", f"{dataset} already has a split {name!r}, and a split never changes.")
    checked = _with_known_codes(dataset, validated(SplitRule, rule, "split"))
    return dataset.splits.create(name=name, rule=checked.model_dump())


def attributes_named_by(split: Split) -> dict[Attribute, str]:
    """Each attribute that the rule splits by, with the rule's spelling of it."""
    rule, named = rule_of(split), {}
    for name in filter(None, (rule.attribute, rule.fold_attribute)):
        if attribute := attribute_named(split.dataset, name):
            named[attribute] = name
        elif name not in ("view", "timepoint"):
            known = ", ".join(attributes_of(split.dataset).values_list("name", flat=True)[:30])
            raise InputError("bad_split", f"{split.dataset} has no attribute {name!r}. It has {known}.")
    return named


def describe(rule: SplitRule) -> str:
    if rule.kind == "listed":
        test = f"test on {len(rule.test_samples):,} listed fruit"
    elif rule.test_values:
        test = f"test on {rule.attribute} {', '.join(rule.test_values)}"
    elif rule.test_share:
        how = {"random": "at random", "kennard_stone": "by Kennard-Stone", "spxy": "by SPXY"}[rule.kind]
        test = f"test on {rule.test_share:.0%} {how}"
    else:
        test = "no test set"
    if rule.folds_by:
        validation = f"leave out one {rule.folds_by} at a time"
    elif rule.validation_fraction:
        validation = f"validate on {rule.validation_fraction:.0%}"
    else:
        validation = f"validate in {rule.folds} folds"
    return f"{test}, {validation}" + (f", seed {rule.seed}" if rule.seed else "")
