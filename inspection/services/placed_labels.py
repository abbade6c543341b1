"""Labels as a person sees them on a picture of one fruit, which has a view and a timepoint."""

from collections import defaultdict
from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction

from datasets.tables.cells import narrowing_key
from inspection.models import Attribute, Label, Observation
from inspection.services.datasets import lock
from inspection.services.labels import Entry, set_labels
from inspection.services.verdicts import Verdict, applying, verdicts_by_sample


def verdicts_for(fruit: Sequence[Observation], attributes: Sequence[Attribute]) -> dict[int, list[Verdict]]:
    """By observation, the verdict of each attribute that applies to it."""
    labels = Label.objects.filter(sample__in={one.sample_id for one in fruit})
    by_sample, found = verdicts_by_sample(labels, attributes), defaultdict(list)
    for seen in fruit:
        places: dict[Attribute, dict[tuple[str, str], Verdict]] = defaultdict(dict)
        for one in by_sample.get(seen.sample_id or 0, ()):
            places[one.attribute][narrowing_key(one.view), narrowing_key(one.timepoint)] = one
        for verdicts in places.values():
            values = {place: _Same(one) for place, one in verdicts.items()}
            if winner := applying(values, narrowing_key(seen.view), narrowing_key(seen.timepoint)):
                found[seen.pk].append(winner.verdict)
    return found


class _Same:
    """Two equally narrow verdicts agree if their values do."""

    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, _Same) and self.verdict.value == other.verdict.value)


@transaction.atomic
def label_fruit(
    *, fruit: Sequence[Observation], attribute: Attribute, value: object, user: User, narrowly: bool = False
) -> int:
    """Gives the number of labels that changed. `fruit` must be named.

    The value replaces the label that applies now, or else is as narrow as the attribute's latest label.
    `narrowly` keeps it to the fruit's own view and timepoint.
    """
    lock(attribute.dataset)
    applied = verdicts_for(fruit, [attribute])
    latest = Label.objects.filter(attribute=attribute).in_force().order_by("pk").last()
    places = set()
    for seen in fruit:
        assert seen.sample is not None
        like = applied[seen.pk][0] if applied[seen.pk] else latest
        view = seen.view if narrowly or (like and like.view) else ""
        timepoint = seen.timepoint if narrowly or (like and like.timepoint) else ""
        places.add((seen.sample.code, view, timepoint))
    entries = [Entry(code, attribute.name, [value], view, when) for code, view, when in sorted(places)]
    return len(set_labels(dataset=attribute.dataset, entries=entries, user=user))
