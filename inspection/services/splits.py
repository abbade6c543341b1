"""Stored splits: each gives a sample its side once."""

from django.db import transaction

from datasets.problems import InputError
from inspection.errors import Conflict
from inspection.models import Dataset, Split
from inspection.services.datasets import lock
from inspection.validation import validated
from mlmodels.split_rule import SplitRule

DEFAULT = "default"


def rule_of(split: Split) -> SplitRule:
    return SplitRule.model_validate(split.rule)


@transaction.atomic
def split_for(*, dataset: Dataset, given: object) -> Split:
    """`given` is a stored split's name, or a rule, or None for the default. The same rule is the same split."""
    lock(dataset)
    if isinstance(given, str):
        if split := dataset.splits.filter(name=given).first():
            return split
        if given != DEFAULT:
            known = ", ".join(dict.fromkeys([DEFAULT, *dataset.splits.values_list("name", flat=True)]))
            raise InputError("unknown_split", f"{dataset} has no split {given!r}. Choose from {known}, or give a rule.")
    rule = validated(SplitRule, {} if given in (None, DEFAULT) else given, "split")
    splits = list(dataset.splits.all())
    if rule == SplitRule():
        return dataset.splits.get_or_create(name=DEFAULT, defaults={"rule": rule.model_dump()})[0]
    if same := [split for split in splits if rule_of(split) == rule]:
        return same[0]
    taken = {split.name for split in splits}
    name = next(name for number in range(1, len(taken) + 2) if (name := f"{rule.kind}-{number}") not in taken)
    return dataset.splits.create(name=name, rule=rule.model_dump())


@transaction.atomic
def create_split(*, dataset: Dataset, name: str, rule: object) -> Split:
    """Naming one `default`, before the first training, sets the dataset's default."""
    lock(dataset)
    if dataset.splits.filter(name=name).exists():
        raise Conflict("name_taken", f"{dataset} already has a split {name!r}, and a split never changes.")
    return dataset.splits.create(name=name, rule=validated(SplitRule, rule, "split").model_dump())
