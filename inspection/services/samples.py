"""Renaming and merging samples, and noticing when that shows a model's split to have leaked."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, QuerySet

from datasets.problems import InputError
from inspection.errors import Conflict
from inspection.models import Dataset, Observation, Sample, TrainingCase, TrainingSet
from inspection.services import truth
from inspection.services.datasets import lock
from inspection.services.naming import clean_code


def sample_coded(dataset: Dataset, code: str) -> Sample | None:
    """`a7` is `A7`, unless the dataset has both."""
    return dataset.samples.filter(code=code).first() or dataset.samples.filter(code__iexact=code).first()


@transaction.atomic
def rename_sample(*, sample: Sample, code: str) -> Sample:
    lock(sample.dataset)
    if not (code := clean_code(code)):
        raise InputError("bad_code", "A sample needs a code.")
    if sample_coded(sample.dataset, code) not in (None, sample):
        raise Conflict("code_taken", f"There is already a sample {code}. If it is the same fruit, merge the two.")
    sample.code = code
    sample.save(update_fields=["code"])
    sample.observations.update(code_guessed=False)
    return sample


@transaction.atomic
def merge_samples(*, source: Sample, target: Sample, user: User, view: str = "", timepoint: str = "") -> Sample:
    """`source` turns out to be `target`, seen from `view` at `timepoint` if those are given."""
    if source == target or source.dataset_id != target.dataset_id:
        raise InputError("bad_merge", "Merge a sample into another sample of the same dataset.")
    lock(target.dataset)
    shown = source.observations.current().filter(scan__isnull=False)
    if shared := shown.filter(scan__in=target.observations.current().values("scan")).first():
        raise Conflict(
            "different_fruit", f"{source} and {target} lie side by side in {shared.scan}, so they are not one fruit."
        )
    truth.move_labels(source=source, target=target, view=view, timepoint=timepoint, user=user)
    source.observations.update(sample=target)
    target.observations.update(code_guessed=False)
    source.sides.exclude(split__in=target.sides.values("split")).update(sample=target)
    source.delete()
    mark_leaks(target.observations.all())
    return target


def mark_leaks(changed: QuerySet[Observation]) -> None:
    """Looks again at each training set that holds one of these, for a fruit that is on two sides."""
    affected = TrainingCase.objects.filter(observation__in=changed).values("training_set")
    for training_set in TrainingSet.objects.filter(pk__in=affected):
        named = training_set.cases.filter(observation__sample__isnull=False).exclude(side="")
        sides = named.values("observation__sample").annotate(sides=Count("side", distinct=True))
        training_set.leaked = sides.filter(sides__gt=1).exists()
        training_set.save(update_fields=["leaked"])


def drop_unused(ids: Iterable[int | None]) -> None:
    """Forgets a code that nothing shows and nothing is recorded of, such as a corrected typo."""
    Sample.objects.filter(pk__in=ids, observations__isnull=True, labels__isnull=True).delete()
