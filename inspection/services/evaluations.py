"""Scoring a finished model on other labelled fruit, and correcting it by some of them."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from datasets.problems import InputError
from inspection.access import visible_datasets
from inspection.models import BandSet, Dataset, Evaluation, Model, Observation, TrainingCase, TrainingSet
from inspection.services import jobs, truth
from inspection.services.attributes import attribute_named
from inspection.services.codes import samples_coded
from inspection.services.datasets import lock
from inspection.services.learners import Learner
from inspection.services.lookalikes import require_no_lookalikes
from inspection.services.training import add_version, require_finished, wait_for_scans
from inspection.services.training_sets import freeze, naming_the_left_out, target_of
from mlmodels.accepts import Accepts
from mlmodels.copies import copies
from mlmodels.split_rule import require_correctable

MOST_LISTED = 1000


def visible_evaluations(user: User) -> QuerySet[Evaluation]:
    """An evaluation shows two datasets, so it takes a member of both."""
    mine = visible_datasets(user)
    return Evaluation.objects.filter(
        model__name__dataset__in=mine, training_set__dataset__in=mine
    ).select_related("job", "model__name__dataset", "training_set__dataset")


def evaluate_model(*, model: Model, dataset: Dataset, user: User, target: str | None = None) -> Evaluation:
    require_finished(model)
    wait_for_scans(dataset)
    with transaction.atomic():
        lock(dataset)
        teachers = [model, model.corrects] if model.corrects else [model]
        return model.evaluations.create(
            training_set=_freeze_unseen(model, dataset, target, teachers, user),
            job=jobs.enqueue(kind="evaluate", dataset=dataset, user=user),
            created_by=user,
        )


def correct_model(
    *, model: Model, dataset: Dataset, user: User, samples: Sequence[str] = (), target: str | None = None
) -> Model:
    """`samples` give the line and the other fruit test it. With none listed, all fruit give the line."""
    require_finished(model)
    require_correctable(target_of(model.training_set))
    wait_for_scans(dataset)
    original = model.corrects or model  # a new line replaces an earlier one
    with transaction.atomic():
        for one in sorted({dataset, model.name.dataset}, key=lambda one: one.pk):
            lock(one)
        require_no_lookalikes(dataset)
        training_set = _freeze_unseen(model, dataset, target, [original], user)
        with naming_the_left_out(training_set):
            fitted = _cases_of_samples(training_set, samples)
            require_correctable(target_of(training_set), fitted.values("sample_code").distinct().count())
        fitted.update(side="train")
        return add_version(
            name=model.name,
            training_set=training_set,
            method=model.method,
            options=model.options,
            job=jobs.enqueue(kind="correct", dataset=model.name.dataset, user=user),
            corrects=original,
        )


def _freeze_unseen(
    model: Model, dataset: Dataset, target: str | None, teachers: Sequence[Model], user: User
) -> TrainingSet:
    wanted = target_of(model.training_set)
    name = target or (model.training_set.attribute.name if dataset == model.name.dataset else wanted.name)
    if (found := attribute_named(dataset, name)) and found.kind_confirmed and found.kind != wanted.kind:
        raise InputError(
            "target_kind_differs",
            f"{model.ref} predicts a {wanted.kind}, but {found} is a {found.kind} in {dataset}.",
        )
    attribute = truth.target_named(dataset=dataset, name=name, kind=wanted.kind, user=user)
    if wanted.unit and attribute.unit and _plain_unit(wanted.unit) != _plain_unit(attribute.unit):
        raise InputError(
            "units_differ",
            f"{model.ref} answers in {wanted.unit}, but {dataset} has {attribute} in {attribute.unit}. "
            "Change that attribute's unit, with a factor if the numbers differ too.",
        )
    accepts = Accepts.model_validate(model.manifest["accepts"])
    training_set = freeze(
        attribute=attribute,
        learners=[Learner.named(model.method, model.options)],
        modality=accepts.modality,
        learned=_learned_samples(teachers, dataset),
    )
    with naming_the_left_out(training_set):
        if not training_set.cases.exists():
            raise InputError("too_few_labels", f"{dataset} has no labelled fruit that is new to {model.ref}.")
    cubes = training_set.cases.all() if accepts.modality == "cube" else training_set.cases.none()
    for bands in BandSet.objects.filter(pk__in=cubes.values("observation__band_set")):
        accepts.align(f"Dataset {dataset}", bands.count, bands.array)  # refused now, it leaves no version
    return training_set


def _plain_unit(unit: str) -> str:
    return "".join(unit.casefold().split()).lstrip("°")


def _learned_samples(models: Sequence[Model], dataset: Dataset) -> set[int]:
    """Codes mean nothing across datasets, but an identical spectrum there is a copy of the same fruit."""
    learned = TrainingCase.objects.filter(training_set__in=[model.training_set_id for model in models])
    seen = Observation.objects.filter(pk__in=learned.exclude(side="test").values("observation"))
    columns = "sample", "spectrum", "scan__modality", "scan__fingerprint"
    groups = copies(
        ((is_learned, sample), spectrum, modality, fingerprint)
        for is_learned, observations in ((True, seen), (False, dataset.observations.current()))
        for sample, spectrum, modality, fingerprint in observations.values_list(*columns).iterator()
    )
    copied = {sample for (is_learned, _), *others in groups if is_learned for _, sample in others}
    return copied | set(seen.values_list("sample", flat=True))


def _cases_of_samples(training_set: TrainingSet, codes: Sequence[str]) -> QuerySet[TrainingCase]:
    if not codes:
        return training_set.cases.all()
    known = samples_coded(training_set.dataset, codes)
    codes = [known[code].code if code in known else code for code in codes]
    cases = training_set.cases.filter(sample_code__in=codes)
    if missing := sorted(set(codes) - set(cases.values_list("sample_code", flat=True))):
        raise InputError(
            "unknown_samples",
            f"{training_set.dataset} has no new labelled fruit with the code {', '.join(missing[:5])}.",
        )
    return cases
