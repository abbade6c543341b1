"""Freezes a dataset's cases and labels, so that a model can always be traced to what it learned from."""

import hashlib
from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import asdict

from django.db.models import Q, QuerySet

from datasets.problems import Check, InputError
from inspection.models import Attribute, Dataset, Label, Observation, Split, TrainingCase, TrainingSet
from inspection.services import truth
from inspection.services.planner import note_growth
from inspection.services.scales import require_one_scale
from inspection.services.slices import in_batches
from mlmodels.cases import Target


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
    records = _records(attribute)  # first, so that a change between the two reads counts as one
    labels = truth.labels_for(observations, attribute)
    training_set = TrainingSet.objects.create(
        dataset=dataset,
        attribute=attribute,
        target=asdict(Target(attribute.name, attribute.kind, attribute.unit)),  # type: ignore[arg-type]
        split=split,
        scan_settings=dataset.scan_settings,
    )
    rows = list(observations.order_by("pk").values_list("pk", "sample", "sample__code"))
    if unlabelled := len(rows) - len(labels):
        left_out.append(Check("unlabelled", f"{unlabelled:,} left out that have no label for {attribute}."))
    if known := learned & {sample for pk, sample, _ in rows if pk in labels}:
        detail = (
            f"{len(known):,} fruit left out that the model learned from, or that have the very same spectrum."
        )
        left_out.append(Check("learned", detail))
    side = "" if split else "test"
    for some in in_batches(rows):  # bulk_create would hold every row at once
        TrainingCase.objects.bulk_create(
            TrainingCase(
                training_set=training_set, observation_id=pk, sample_code=code, label=labels[pk], side=side
            )
            for pk, sample, code in some
            if pk in labels and sample not in learned
        )
    require_one_scale(observations_of(training_set))
    note_growth(len(labels), TrainingCase)
    training_set.left_out = [asdict(reason) for reason in left_out]
    training_set.fingerprint = _fingerprint(training_set, records)
    training_set.save(update_fields=["left_out", "fingerprint"])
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


def observations_of(training_set: TrainingSet) -> QuerySet[Observation]:
    return Observation.objects.filter(cases__training_set=training_set)


def changed_labels(training_set: TrainingSet) -> list[str]:
    """The codes of the samples whose label is no longer what the model learned."""
    if _fingerprint(training_set, _records(training_set.attribute)) == training_set.fingerprint:
        return []
    now = truth.labels_for(observations_of(training_set), training_set.attribute)
    frozen = training_set.cases.values_list("observation", "sample_code", "label")
    return sorted({code for pk, code, label in frozen.iterator() if now.get(pk) != label})


def _records(attribute: Attribute) -> str:
    """Readings never change, save by an edit of their attribute, so they need not be read."""
    labels = Label.objects.filter(attribute=attribute).in_force().order_by("pk")
    places = list(labels.values_list("pk", "sample", "view", "timepoint"))
    return repr((attribute.kind, attribute.factor, attribute.edits.count(), places))


def _fingerprint(training_set: TrainingSet, records: str) -> str:
    seen = observations_of(training_set).order_by("pk").values_list("sample", "view", "timepoint")
    return hashlib.sha256(f"{records}{list(seen)}".encode()).hexdigest()
