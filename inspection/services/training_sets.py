"""Freezes a dataset's cases and labels, so that a model can always be traced to what it learned from."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import asdict

from django.db.models import QuerySet

from datasets.problems import Check, InputError
from inspection.models import Attribute, Label, Observation, Split, TrainingCase, TrainingSet
from inspection.services.label_changes import labels_of_cases, note_basis
from inspection.services.learners import Learner, usable_observations
from inspection.services.marks import marks_on
from inspection.services.planner import note_growth
from inspection.services.regions import known_classes
from inspection.services.scales import require_one_scale
from inspection.services.slices import in_batches
from mlmodels.cases import Target
from mlmodels.sound_class import sound_class

_MOST_SLIPS = 0.05  # the share of fruit whose views may disagree by mistake


def target_of(training_set: TrainingSet) -> Target:
    return Target(**training_set.target)


def freeze(
    *,
    attribute: Attribute,
    learners: Sequence[Learner],
    split: Split | None = None,
    learned: Set[int] = frozenset(),
    modality: str | None = None,
) -> TrainingSet:
    """Call this inside the transaction that creates whatever will use the result.

    Without a split every case is a test case, and the samples whose ids are in `learned` are left out.
    """
    dataset = attribute.dataset
    observations, left_out = usable_observations(attribute, learners, modality)
    by_pixel = next((one for one in learners if one.takes == "pixels"), None)
    sound = by_pixel and sound_class(attribute.name, known_classes(attribute), by_pixel.options.sound_class)
    training_set = TrainingSet.objects.create(
        dataset=dataset,
        attribute=attribute,
        target=asdict(Target(attribute.name, attribute.kind, attribute.unit)),  # type: ignore[arg-type]
        split=split,
        scan_settings=dataset.scan_settings,
        from_regions=by_pixel is not None,
        sound_class=sound or "",
    )
    marks = marks_on(observations, attribute)
    recorded, derived = labels_of_cases(observations, training_set, marks)
    labels = recorded | derived
    labelled_by_view = _labelled_by_view(observations, attribute, recorded)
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
                training_set=training_set,
                observation_id=pk,
                sample_code=code,
                label=labels[pk],
                side=side,
                label_is_for_view=pk in derived or sample in labelled_by_view,
                regions=marks[pk].regions if pk in marks else [],
            )
            for pk, sample, code in some
            if pk in labels and sample not in learned
        )
    require_one_scale(observations_of(training_set))
    note_growth(len(labels), TrainingCase)
    training_set.left_out = [asdict(reason) for reason in left_out]
    training_set.save(update_fields=["left_out"])
    note_basis(training_set)
    return training_set


def _labelled_by_view(
    observations: QuerySet[Observation], attribute: Attribute, labels: Mapping[int, str | float]
) -> set[int]:
    """Samples, by id. A label that comes with each scan names its view, and yet may be the whole fruit's:
    it is taken so where the views of nearly every fruit agree."""
    narrowed = Label.objects.filter(attribute=attribute).current().exclude(view="").values("sample")
    seen = defaultdict(set)
    for pk, sample, timepoint in observations.filter(sample__in=narrowed).values_list(
        "pk", "sample", "timepoint"
    ):
        seen[sample, timepoint].add(labels.get(pk))
    differing = {sample for (sample, _), values in seen.items() if len(values - {None}) > 1}
    samples = {sample for sample, _ in seen}
    return samples if len(differing) > _MOST_SLIPS * len(samples) else differing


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
