"""Freezes a dataset's cases and labels, so that a model can always be traced to what it learned from."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import asdict

import numpy as np
from django.db.models import Q, QuerySet

from datasets.problems import Check, InputError
from inspection.models import Attribute, Dataset, Observation, Split, TrainingCase, TrainingSet
from inspection.services import truth
from inspection.services.attributes import attribute_named
from inspection.services.splits import rule_of
from inspection.services.visibility import attributes_of
from mlmodels.cases import Target
from mlmodels.report import MOST_GROUPS

_MOST_NUMBERS_AS_GROUPS = 12  # years or stages; more than this is a measurement


def target_of(training_set: TrainingSet) -> Target:
    return Target(**training_set.target)


def freeze(
    *, attribute: Attribute, needs_pixels: bool, split: Split | None = None, learned: Set[int] = frozenset()
) -> TrainingSet:
    """Call this inside the transaction that creates whatever will use the result.

    Without a split every case is a test case, and the samples whose ids are in `learned` are left out.
    """
    dataset = attribute.dataset
    observations, left_out = _usable(dataset, needs_pixels=needs_pixels)
    labels = truth.labels_for(observations, attribute)
    rows = list(observations.order_by("pk").values_list("pk", "sample", "sample__code", "view", "timepoint"))
    if unlabelled := len(rows) - len(labels):
        left_out.append(Check("unlabelled", f"{unlabelled:,} left out that have no label for {attribute}."))
    if known := learned & {sample for pk, sample, *_ in rows if pk in labels}:
        left_out.append(Check("learned", f"{len(known):,} fruit left out that the model learned from."))
    attributes = _attributes(observations, attribute, split)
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
            side="" if split else "test",
        )
        for pk, sample, code, view, timepoint in rows
        if pk in labels and sample not in learned
    )
    return training_set


def _usable(dataset: Dataset, *, needs_pixels: bool) -> tuple[QuerySet[Observation], list[Check]]:
    observations, left_out = truth.trainable_observations(dataset), []
    if unnamed := dataset.observations.current().filter(sample__isnull=True).count():
        left_out.append(Check("unnamed", f"{unnamed:,} left out that have no code."))
    unfit: list[tuple[Q, str, str]] = []
    if needs_pixels:
        if observations.exists() and not observations.filter(scan__isnull=False).exists():
            raise InputError(
                "needs_cubes",
                f"This method looks at pixels, and {dataset} has only spectra. Try one such as auto.",
            )
        unfit.append((Q(scan__isnull=True), "no_pixels", "are rows of a table, with no pixels"))
    if observations.filter(calibration__units="reflectance").exists():
        unfit.append((Q(calibration__units="counts"), "raw_counts", "have no usable references"))
    for condition, code, reason in unfit:
        if count := observations.filter(condition).count():
            left_out.append(Check(code, f"{count:,} left out that {reason}."))
            observations = observations.exclude(condition)
    return observations, left_out


def _attributes(
    observations: QuerySet[Observation], target: Attribute, split: Split | None
) -> dict[int, dict[str, str]]:
    """What splits and reports group by. An attribute that the rule names goes by the rule's spelling."""
    dataset, spelt = target.dataset, {}
    named = (rule_of(split).attribute, rule_of(split).fold_attribute) if split else ()
    for name in filter(None, named):
        if attribute := attribute_named(dataset, name):
            spelt[attribute] = name
        elif name not in ("view", "timepoint"):
            known = ", ".join(attributes_of(dataset).values_list("name", flat=True)[:30])
            raise InputError("bad_split", f"{dataset} has no attribute {name!r} to split by. It has {known}.")
    attributes: dict[int, dict[str, str]] = defaultdict(dict)
    for attribute in attributes_of(dataset):
        if attribute in spelt or attribute != target:
            values = truth.labels_for(observations, attribute)
            for pk, group in (_as_text(values) if attribute in spelt else _grouped(values)).items():
                attributes[pk][spelt.get(attribute, attribute.name)] = group
    return attributes


def _as_text(values: Mapping[int, str | float]) -> dict[int, str]:
    return {pk: value if isinstance(value, str) else f"{value:.12g}" for pk, value in values.items()}


def _grouped(values: Mapping[int, str | float]) -> dict[int, str]:
    """A measurement is cut into thirds. A class with very many values is a code, and groups nothing."""
    distinct = set(values.values())
    if any(isinstance(value, str) for value in distinct):
        return _as_text(values) if len(distinct) <= MOST_GROUPS else {}
    if len(distinct) <= _MOST_NUMBERS_AS_GROUPS:
        return _as_text(values)
    numbers = np.array(list(values.values()), float)
    edges = np.quantile(numbers, [0, 1 / 3, 2 / 3, 1], method="nearest")
    texts = [np.format_float_positional(edge, 4, fractional=False, trim="-") for edge in edges]
    thirds = np.searchsorted(edges[1:3], numbers)
    return {pk: f"{texts[third]} to {texts[third + 1]}" for pk, third in zip(values, thirds, strict=True)}


@contextmanager
def naming_the_left_out(training_set: TrainingSet) -> Iterator[None]:
    """A refusal for too few fruit also says where the others went."""
    try:
        yield
    except InputError as error:
        reasons = [reason["detail"] for reason in training_set.left_out]
        raise InputError(error.code, " ".join([error.detail, *reasons])) from None


def labelled_cases(training_set: TrainingSet) -> Sequence[tuple[str, str | float]]:
    return list(training_set.cases.values_list("sample_code", "label"))


def changed_labels(training_set: TrainingSet) -> list[str]:
    """The codes of the samples whose label is no longer what the model learned."""
    used = Observation.objects.filter(cases__training_set=training_set)
    now = truth.labels_for(used, training_set.attribute)
    frozen = training_set.cases.values_list("observation", "sample_code", "label")
    return sorted({code for pk, code, label in frozen if now.get(pk) != label})
