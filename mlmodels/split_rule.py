"""How a split decides each sample's side, and whether a set of labels is enough to train on. Light."""

import math
from collections import defaultdict
from collections.abc import Sequence, Set
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from datasets.problems import InputError
from mlmodels.cases import Target
from mlmodels.registry.spellings import plain

MIN_TRAINING_SAMPLES = 6
MIN_CLASS_SAMPLES = 3
MIN_CORRECTION_SAMPLES = 5
MAX_CLASSES = 50
MAX_FOLDS = 30


class SplitRule(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    kind: Literal["random", "kennard_stone", "spxy", "attribute", "listed"] = Field(
        "random", description="How the test fruit are chosen."
    )
    test_fraction: float = Field(0.25, ge=0, le=0.9, description="The share of fruit to test on; 0 for none.")
    validation_fraction: float | None = Field(
        None, gt=0, le=0.5, description="The share of all fruit in one validation set, in place of folds."
    )
    folds: int = Field(5, ge=2, le=MAX_FOLDS, description="How many validation folds to make.")
    seed: int = Field(0, ge=0, lt=2**31)
    attribute: str | None = Field(None, description="For kind attribute: the season, batch or the like.")
    test_values: list[str] = Field(
        [], description="The attribute's values to test on. With none, each value is a validation fold."
    )
    test_samples: list[str] = Field([], description="For kind listed: the codes of the test fruit.")
    fold_attribute: str | None = Field(None, description="Make each value of this attribute a fold.")

    @field_validator("kind", mode="before")
    @classmethod
    def _as_people_write_it(cls, kind: object) -> object:
        return plain(kind) if isinstance(kind, str) else kind

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if (self.kind == "attribute") != bool(self.attribute) or (self.test_values and not self.attribute):
            raise ValueError(
                "kind attribute needs attribute, and no other kind takes attribute or test_values"
            )
        if (self.kind == "listed") != bool(self.test_samples):
            raise ValueError("kind listed needs test_samples, and no other kind takes them")
        if self.validation_fraction and self.folds_by:
            raise ValueError("validate either on a fraction or by an attribute, not both")
        if self.test_share + (self.validation_fraction or 0) > 0.9:
            raise ValueError("test_fraction and validation_fraction leave too little to train on")
        return self

    @property
    def test_share(self) -> float:
        return 0 if self.kind in ("attribute", "listed") else self.test_fraction

    @property
    def folds_by(self) -> str | None:
        """The attribute whose values are left out one at a time."""
        return self.fold_attribute or (None if self.test_values else self.attribute)

    def tested_among(self, known: Set[str]) -> set[str]:
        """The test fruit's values of the attribute, or their codes, spelt as in `known`."""
        wanted = set(self.test_samples)
        if self.attribute:
            spelt = {_loosely(value): value for value in sorted(known)}
            wanted = {one if one in known else spelt.get(_loosely(one), one) for one in self.test_values}
        # A listed fruit may lack this target's label. Only a list that matches nothing must be a mistake.
        if (missing := wanted - known) and (self.attribute or missing == wanted):
            examples = f"those in the dataset, such as {', '.join(sorted(known)[:5])}"
            advice = f"Check the spelling against {examples}" if known else "Record it for each fruit first"
            raise InputError(
                "unknown_test_values",
                f"No labelled fruit has the {self.attribute or 'code'} {', '.join(sorted(missing)[:5])}. "
                f"{advice}.",
            )
        return wanted


def _loosely(value: str) -> str:
    """A script's 2026.0 is the season 2026, and its `a` is batch A."""
    return value.casefold().removesuffix(".0")


STUDY_RULES = {
    "1:1": SplitRule(test_fraction=1 / 2),
    "3:1 by Kennard-Stone": SplitRule(kind="kennard_stone", test_fraction=1 / 4),
    "5:1": SplitRule(test_fraction=1 / 6),
    "6:2:2": SplitRule(test_fraction=0.2, validation_fraction=0.2),
}


def require_correctable(target: Target, samples: int = MIN_CORRECTION_SAMPLES) -> None:
    if target.kind != "number":
        raise InputError(
            "unsupported_target",
            f"Slope and bias correct a number, and {target.name} is a class. "
            "Add the new fruit to the model's dataset and train again.",
        )
    if samples < MIN_CORRECTION_SAMPLES:
        raise InputError(
            "too_few_labels",
            f"A correction needs at least {MIN_CORRECTION_SAMPLES} labelled fruit, not {samples}. Use more.",
        )


def require_trainable(
    target: Target, labels_by_case: Sequence[tuple[str, str | float]], rule: SplitRule
) -> None:
    """Refuses labels that no method could learn from under `rule`, before any work is queued."""
    samples = {sample for sample, _ in labels_by_case}
    left = len(samples - set(rule.test_samples)) - round(len(samples) * rule.test_share)
    if left < MIN_TRAINING_SAMPLES:
        raise InputError(
            "too_few_labels",
            f"{len(samples)} fruit have a label for {target.name}, which leaves {left} to train on. "
            f"Training needs at least {MIN_TRAINING_SAMPLES} beside the test fruit: label more.",
        )
    samples_by_label = defaultdict(set)
    for sample, label in labels_by_case:
        if target.kind == "number" and (isinstance(label, str) or not math.isfinite(label)):
            raise InputError("bad_label", f"{target.name} of sample {sample} is {label!r}. Give it a number.")
        samples_by_label[label].add(sample)
    if len(samples_by_label) == 1:
        raise InputError(
            "one_class" if target.kind == "class" else "constant_target",
            f"{target.name} is {labels_by_case[0][1]} for every fruit, so there is nothing to learn. "
            "Label fruit that differ.",
        )
    if target.kind == "number":
        return
    if len(samples_by_label) > MAX_CLASSES:
        raise InputError(
            "too_many_classes",
            f"{target.name} has {len(samples_by_label)} classes, and the limit is {MAX_CLASSES}. "
            "If it is a measurement, record it as a number.",
        )
    rare = [f"{label} ({len(of)})" for label, of in samples_by_label.items() if len(of) < MIN_CLASS_SAMPLES]
    if rare:
        raise InputError(
            "too_few_labels",
            f"Each class of {target.name} needs at least {MIN_CLASS_SAMPLES} fruit, and these have fewer: "
            f"{', '.join(rare)}. Label more, or correct the name if it is misspelt.",
        )
