"""Renaming and merging samples, and noticing when that shows a model's split to have leaked."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, QuerySet

from datasets.problems import InputError
from inspection.errors import Conflict
from inspection.models import Dataset, Observation, Sample, Scan, TrainingCase, TrainingSet
from inspection.services import truth
from inspection.services.codes import samples_coded
from inspection.services.datasets import lock
from inspection.services.naming import clean_code


def sample_coded(dataset: Dataset, code: str) -> Sample | None:
    return samples_coded(dataset, {code}).get(code)


@transaction.atomic
def rename_sample(*, sample: Sample, code: str, user: User) -> Sample:
    lock(sample.dataset)
    if not (code := clean_code(code)):
        raise InputError("bad_code", "A sample needs a code.")
    if sample_coded(sample.dataset, code) not in (None, sample):
        raise Conflict(
            "code_taken", f"There is already a sample {code}. If it is the same fruit, merge the two."
        )
    if code != sample.code:
        sample.edits.create(what="code", old=sample.code, new=code, created_by=user)
    sample.code = code
    sample.save(update_fields=["code"])
    sample.observations.update(code_guessed=False)
    return sample


@transaction.atomic
def merge_samples(
    *, source: Sample, target: Sample, user: User, view: str = "", timepoint: str = ""
) -> Sample:
    """`source` turns out to be `target`, seen from `view` at `timepoint` if those are given."""
    if source == target or source.dataset_id != target.dataset_id:
        raise InputError("bad_merge", "Merge a sample into another sample of the same dataset.")
    lock(target.dataset)
    shown = source.observations.current().filter(scan__isnull=False)
    if shared := shown.filter(scan__in=target.observations.current().values("scan")).first():
        raise Conflict(
            "different_fruit",
            f"{source} and {target} lie side by side in {shared.scan}, so they are not one fruit.",
        )
    truth.move_labels(source=source, target=target, view=view, timepoint=timepoint, user=user)
    source.observations.update(sample=target)
    target.observations.update(code_guessed=False)
    source.sides.exclude(split__in=target.sides.values("split")).update(sample=target)
    source.delete()
    mark_leaks(target.observations.all())
    return target


@transaction.atomic
def merge_as_view(
    *, source: Sample, target: Sample, user: User, view: str = "", timepoint: str = ""
) -> Sample:
    """Merges, and gives `view` and `timepoint` to those of the source's scans and spectra that name none."""
    lock(source.dataset)
    for scan in Scan.objects.filter(pk__in=source.observations.values("scan")):
        scan.view, scan.timepoint = scan.view or view, scan.timepoint or timepoint
        scan.naming |= {"view": scan.view, "timepoint": scan.timepoint}
        scan.named_by = "given"
        scan.save(update_fields=["view", "timepoint", "naming", "named_by"])
        scan.observations.update(view=scan.view, timepoint=scan.timepoint)
    source.observations.filter(view="").update(view=view)
    source.observations.filter(timepoint="").update(timepoint=timepoint)
    seen = set(source.observations.current().values_list("view", "timepoint")) or {(view, timepoint)}
    view, timepoint = seen.pop() if len(seen) == 1 else ("", "")
    return merge_samples(source=source, target=target, view=view, timepoint=timepoint, user=user)


def merge_into(*, source: Sample, into: str, user: User, view: str = "", timepoint: str = "") -> Sample:
    """`into` is a code as a person typed it."""
    target = sample_coded(source.dataset, clean_code(into))
    if target is None:
        raise InputError("unknown_sample", f"There is no sample {into}. To change the code, rename {source}.")
    return merge_as_view(source=source, target=target, view=view, timepoint=timepoint, user=user)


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
    bare = Sample.objects.filter(pk__in=[pk for pk in ids if pk], excluded="", source__isnull=True)
    bare.filter(observations__isnull=True, labels__isnull=True).delete()
