"""Asking for a model, and choosing which version scripts get."""

from collections.abc import Mapping, Sequence
from functools import partial

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Max

from datasets.problems import InputError
from inspection.broker.app import wake
from inspection.errors import Conflict
from inspection.models import Attribute, Dataset, Job, Model, ModelName, Status, TrainingSet
from inspection.models.job import UNFINISHED
from inspection.services import jobs, truth
from inspection.services.attributes import attribute_named
from inspection.services.datasets import lock
from inspection.services.default_method import default_method
from inspection.services.foreseen_refusals import require_bands_in_range, require_test_values
from inspection.services.learners import Learner, settled
from inspection.services.lookalikes import require_no_lookalikes
from inspection.services.splits import rule_of, split_for
from inspection.services.training_sets import freeze, labelled_cases, naming_the_left_out, target_of
from mlmodels.cases import TargetKind
from mlmodels.registry import method_named
from mlmodels.split_rule import require_trainable

_PATIENCE_SECONDS = 20


def train_model(
    *,
    name: str,
    dataset: Dataset,
    target: str,
    method: str | None,
    options: Mapping[str, object],
    split: object,
    user: User,
    target_kind: TargetKind | None = None,
) -> Model:
    wait_for_scans(dataset)
    method = method or default_method(attribute_named(dataset, target))
    asked = Learner.named(method, options)
    with transaction.atomic():
        training_set, [learner] = freeze_for_training(
            dataset=dataset, target=target, target_kind=target_kind, learners=[asked], split=split, user=user
        )
        require_bands_in_range(training_set, learner)
        return add_version(
            name=name_for(name, training_set.attribute),
            training_set=training_set,
            method=method,
            options=learner.options.model_dump(),
            job=jobs.enqueue(kind="train", dataset=dataset, user=user),
        )


def wait_for_scans(dataset: Dataset) -> None:
    """A script may train right after its last upload, and must not get a model of half the fruit."""
    unread = dataset.jobs.filter(queue="ingest", status__in=UNFINISHED)
    if last := unread.order_by("pk").last():
        jobs.wait_for(last, _PATIENCE_SECONDS)
    if count := unread.count():
        raise Conflict(
            "still_reading", f"{count} scans or tables of {dataset} are still being read. Try again shortly."
        )


def freeze_for_training(
    *,
    dataset: Dataset,
    target: str,
    target_kind: TargetKind | None,
    learners: Sequence[Learner],
    split: object,
    user: User,
) -> tuple[TrainingSet, list[Learner]]:
    """Call this inside a transaction, so that a refusal leaves nothing behind."""
    lock(dataset)
    attribute = truth.target_named(dataset=dataset, name=target, kind=target_kind, user=user)
    require_no_lookalikes(dataset)
    stored = split_for(dataset=dataset, given=split)
    for one in learners:
        one.method.require_target(attribute.kind)  # type: ignore[arg-type]
    learners = settled(learners, attribute)
    training_set = freeze(attribute=attribute, split=stored, learners=learners)
    target_and_labels = target_of(training_set), labelled_cases(training_set)
    with naming_the_left_out(training_set):
        if any(one.takes != "pixels" for one in learners):
            require_trainable(*target_and_labels, rule_of(stored))
        elif not training_set.cases.exclude(regions=[]).exists():
            raise InputError(
                "too_few_labels", f"No named fruit has a region of {attribute} on it. Mark some."
            )
    require_test_values(training_set)
    for one in learners:
        if one.method.needs_sound_class:
            classes = sorted({str(label) for _, label in target_and_labels[1]})
            one.method.sound_among(attribute.name, classes, one.options)
    return training_set, learners


def add_version(
    *,
    name: ModelName,
    training_set: TrainingSet,
    method: str,
    options: Mapping[str, object],
    job: Job,
    **origin: object,
) -> Model:
    """The name's next version, which `job` will make. Hold the lock of the name's dataset."""
    return name.versions.create(
        version=max(name.versions.aggregate(last=Max("version"))["last"] or 0, name.last_deleted) + 1,
        method=method,
        options=method_named(method).parse_options(options).model_dump(mode="json"),
        training_set=training_set,
        job=job,
        created_by=job.created_by,
        **origin,
    )


def name_for(name: str, target: Attribute) -> ModelName:
    try:
        with transaction.atomic():
            return ModelName.objects.get_or_create(name=name, dataset=target.dataset, target=target)[0]
    except IntegrityError:
        raise Conflict(
            "name_taken", f"The name {name} belongs to another dataset or target. Choose another name."
        ) from None


def require_finished(model: Model) -> None:
    if model.job.status != Status.DONE:
        state = "is not trained yet" if model.job.status in UNFINISHED else "did not finish training"
        raise Conflict("model_not_ready", f"{model.ref} {state}. {model.job.error_detail}".strip())


def promote(*, model: Model) -> Model:
    require_finished(model)
    model.name.live = model
    model.name.save(update_fields=["live"])
    transaction.on_commit(partial(wake, "predict"))  # to load it before its first request
    return model
