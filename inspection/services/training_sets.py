"""Freezes a dataset's cases and labels, so that a model can always be traced to what it learned from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

from django.db.models import Q, QuerySet

from datasets.problems import Check, InputError
from inspection.models import Attribute, Dataset, Observation, Split, TrainingCase, TrainingSet
from inspection.services import truth
from inspection.services.splits import rule_of
from mlmodels.cases import Target
from mlmodels.split_rule import SplitRule

_MOST_GROUPS = 30


def target_of(training_set: TrainingSet) -> Target:
    return Target(**training_set.target)


def freeze(*, dataset: Dataset, attribute: Attribute, split: Split, needs_pixels: bool) -> TrainingSet:
    """Call this inside the transaction that creates whatever will use the result."""
    observations, left_out = _usable(dataset, needs_pixels=needs_pixels)
    labels = truth.labels_for(observations, attribute)
    rows = list(observations.order_by("pk").values_list("pk", "sample__code", "view", "timepoint"))
    if unlabelled := len(rows) - len(labels):
        left_out.append(Check("unlabelled", f"{unlabelled:,} left out that have no label for {attribute.name}."))
    attributes = _attributes(dataset, observations, attribute, rule_of(split))
    training_set = TrainingSet.objects.create(
        dataset=dataset,
        attribute=attribute,
        target=asdict(Target(attribute.name, attribute.kind, attribute.unit)),  # type: ignore[arg-type]
        split=split,
        scan_settings=dataset.scan_settings,
        left_out=[asdict(reason) for reason in left_out],
    )
    TrainingCase.objects.bulk_create(
        TrainingCase(
            training_set=training_set,
            observation_id=pk,
            sample_code=code,
            label=labels[pk],
            attributes={name: value for name, value in (("view", view), ("timepoint", timepoint)) if value}
            | attributes[pk],
        )
        for pk, code, view, timepoint in rows
        if pk in labels
    )
    return training_set


def _usable(dataset: Dataset, *, needs_pixels: bool) -> tuple[QuerySet[Observation], list[Check]]:
    observations, left_out = truth.trainable_observations(dataset), []
    if unnamed := dataset.observations.current().filter(sample__isnull=True).count():
        left_out.append(Check("unnamed", f"{unnamed:,} left out that have no code."))
    unfit: list[tuple[Q, str, str]] = []
    if needs_pixels:
        if observations.exists() and not observations.filter(scan__isnull=False).exists():
            raise InputError("needs_cubes", f"This method looks at pixels, and {dataset} has only spectra. Try auto.")
        unfit.append((Q(scan__isnull=True), "no_pixels", "are rows of a table, with no pixels"))
    if observations.filter(calibration__units="reflectance").exists():
        unfit.append((Q(calibration__units="counts"), "raw_counts", "have no usable references"))
    for condition, code, reason in unfit:
        if count := observations.filter(condition).count():
            left_out.append(Check(code, f"{count:,} left out that {reason}."))
            observations = observations.exclude(condition)
    return observations, left_out


def _attributes(
    dataset: Dataset, observations: QuerySet[Observation], target: Attribute, rule: SplitRule
) -> dict[int, dict[str, str]]:
    """What splits and reports group by: any attribute with few values, and any that the rule names."""
    spelt = {name.casefold(): name for name in (rule.attribute, rule.fold_attribute) if name}
    attributes: dict[int, dict[str, str]] = defaultdict(dict)
    for attribute in dataset.attributes.all():
        name = spelt.get(attribute.name.casefold())
        if name is None and attribute == target:
            continue
        values = truth.labels_for(observations, attribute)
        if name or len(set(values.values())) <= _MOST_GROUPS:
            for pk, value in values.items():
                attributes[pk][name or attribute.name] = value if isinstance(value, str) else f"{value:.12g}"
    return attributes


def labelled_cases(training_set: TrainingSet) -> Sequence[tuple[str, str | float]]:
    return list(training_set.cases.values_list("sample_code", "label"))


def changed_labels(training_set: TrainingSet) -> list[str]:
    """The codes of the samples whose label is no longer what the model learned."""
    used = Observation.objects.filter(cases__training_set=training_set)
    now = truth.labels_for(used, training_set.attribute)
    frozen = training_set.cases.values_list("observation", "sample_code", "label")
    return sorted({code for pk, code, label in frozen if now.get(pk) != label})
