"""A dataset's guessed codes that may be one fruit, and settling whether they are."""

from django.contrib.auth.models import User
from django.db import transaction

from datasets.code_families import Reading, families
from inspection.errors import Conflict
from inspection.models import Dataset
from inspection.services.datasets import lock
from inspection.services.samples import merge_as_view, sample_coded


def lookalikes(dataset: Dataset) -> list[list[Reading]]:
    current = dataset.observations.current()
    guessed = set(current.filter(code_guessed=True).values_list("sample__code", flat=True)) - {None}
    if not guessed:
        return []
    codes = sorted(set(current.filter(sample__isnull=False).values_list("sample__code", flat=True)))
    return [family for family in families(codes) if any(reading.code in guessed for reading in family)]


def require_no_lookalikes(dataset: Dataset) -> None:
    if found := lookalikes(dataset):
        examples = "; ".join(" and ".join(reading.code for reading in family[:3]) for family in found[:3])
        raise Conflict(
            "ambiguous_samples",
            f"Codes guessed from file names differ only by a side, angle or time ({examples}). If one fruit "
            "is both trained and tested on, the figures flatter. Group them, or confirm that they are "
            f"distinct, on the Scans page or with POST datasets/{dataset}/lookalikes/ and "
            '{"action": "group"} or "distinct".',
        )


@transaction.atomic
def confirm_distinct(*, dataset: Dataset) -> None:
    lock(dataset)
    for family in lookalikes(dataset):
        dataset.observations.filter(sample__code__in=[one.code for one in family]).update(code_guessed=False)


@transaction.atomic
def group_lookalikes(*, dataset: Dataset, user: User) -> None:
    """Each family becomes one sample, and what told its codes apart becomes their views and timepoints."""
    lock(dataset)
    for family in lookalikes(dataset):
        target = sample_coded(dataset, family[0].stem) or dataset.samples.create(code=family[0].stem)
        for reading in family:
            source = dataset.samples.get(code=reading.code)
            if source == target:
                continue
            merge_as_view(
                source=source, target=target, view=reading.view, timepoint=reading.timepoint, user=user
            )
