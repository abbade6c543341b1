"""Typing labels in, one set of readings at a time, and their history."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.db import transaction

from datasets.problems import InputError
from datasets.tables.cells import clean, commonest_spellings, narrowing_key
from datasets.tables.options import NAME_LENGTH, NARROWING_LENGTH
from inspection.models import Attribute, Dataset, Edit, Label, Observation, Sample
from inspection.models.label import summarised
from inspection.services.attributes import attribute_for, classes_of, readings_of, saved
from inspection.services.codes import samples_coded
from inspection.services.datasets import lock
from inspection.services.verdicts import Recorded, Value, Verdict, recorded, refresh_usual

Name = TypeVar("Name", int, str)
SetOf = tuple[Name, Name, str, str, str]  # sample, attribute, view, timepoint, judge
_Key = SetOf[int]


@dataclass(frozen=True)
class Entry:
    """Blank readings change nothing, unless `clear` is set."""

    sample: str
    attribute: str
    readings: Sequence[object]
    view: str = ""
    timepoint: str = ""
    judge: str = ""
    clear: bool = False


class Spellings:
    """Writes a view, timepoint or judge as the dataset's labels already do."""

    def __init__(self, existing: Iterable[Sequence[str]]) -> None:
        self._known = {(at, narrowing_key(text)): text for place in existing for at, text in enumerate(place)}
        self._seen: dict[tuple[str, ...], tuple[str, str, str]] = {}

    def of(self, *place: str) -> tuple[str, str, str]:
        if place not in self._seen:
            if max(map(len, place)) > NARROWING_LENGTH:
                raise InputError(
                    "invalid_label", f"A view, timepoint or judge has at most {NARROWING_LENGTH} characters."
                )
            view, timepoint, judge = (
                self._known.setdefault((at, narrowing_key(text)), text)
                for at, text in enumerate(map(clean, place))
            )
            self._seen[place] = view, timepoint, judge
        return self._seen[place]


@transaction.atomic
def set_labels(*, dataset: Dataset, entries: Sequence[Entry], user: User) -> list[Label]:
    """All or nothing. Returns the labels that changed. Unknown samples and attributes are created."""
    lock(dataset)
    given: dict[str, list[object]] = defaultdict(list)
    for entry in entries:
        given[entry.attribute] += entry.readings
    attributes = {name: attribute_for(dataset, name, values) for name, values in given.items()}
    classes = {attribute.key: commonest_spellings(classes_of(attribute)) for attribute in attributes.values()}
    samples = samples_coded(dataset, {entry.sample for entry in entries})
    old = {label[:5]: label for label in recorded(Label.objects.filter(sample__in=samples.values()))}
    spellings = Spellings(key[2:] for key in old)

    new: dict[_Key, list[Value]] = defaultdict(list)
    for entry in entries:
        try:
            readings = readings_of(
                attributes[entry.attribute], entry.readings, classes[attributes[entry.attribute].key]
            )
        except InputError as error:
            raise InputError(
                error.code, f"Sample {entry.sample}: {error.detail} Nothing was saved."
            ) from None
        if readings or (entry.clear and entry.sample in samples and attributes[entry.attribute].pk):
            attribute = attributes[entry.attribute] = saved(attributes[entry.attribute])
            if entry.sample not in samples:
                samples[entry.sample] = _new_sample(dataset, entry.sample)
            place = spellings.of(entry.view, entry.timepoint, entry.judge)
            new[samples[entry.sample].pk, attribute.pk, *place] += readings
    changes = _changes(new, old, {attribute.pk: attribute for attribute in attributes.values()})
    written = Label.objects.add(new_label(*key, own, created_by=user) for key, own in changes.items())
    changed = [label for key, label in zip(changes, written, strict=True) if key in new]
    touched = {label.attribute_id for label in changed}
    refresh_usual({attribute for attribute in attributes.values() if attribute.pk in touched})
    return changed


def _changes(
    new: dict[_Key, list[Value]], old: dict[_Key, Recorded], attributes: dict[int, Attribute]
) -> dict[_Key, list[Value]]:
    places = defaultdict(list)
    for label in old.values():
        places[label[:4]].append(label)
    changes: dict[_Key, list[Value]] = {}
    for key, readings in new.items():
        if readings == (old[key].readings if key in old else []):
            continue
        labels = places[key[:4]]
        if cleared := overruled(key, readings, (label.judge for label in labels), new):
            if Verdict(attributes[key[1]], labels).is_restated_by(readings):
                continue
            changes |= {judged: [] for judged in cleared}
        changes[key] = readings
    return changes


def overruled(
    key: SetOf[Name], readings: list[Value], judges: Iterable[str], given: Container[SetOf[Name]]
) -> list[SetOf[Name]]:
    """A value with no judge replaces those of its place's judges who are not given with it."""
    if key[4] or not readings:
        return []
    sets: Iterable[SetOf[Name]] = ((key[0], key[1], key[2], key[3], judge) for judge in judges)
    return [own for own in sets if own not in given]


def new_label(
    sample: int,
    attribute: int,
    view: str,
    timepoint: str,
    judge: str,
    readings: list[Value],
    **fields: object,
) -> Label:
    return Label(
        sample_id=sample,
        attribute_id=attribute,
        view=view,
        timepoint=timepoint,
        judge=judge,
        **summarised(readings),
        **fields,
    )


def _new_sample(dataset: Dataset, code: str) -> Sample:
    if not 0 < len(code) <= NAME_LENGTH:
        raise InputError("invalid_label", f"A sample's code needs 1 to {NAME_LENGTH} characters.")
    return dataset.samples.create(code=code)


def history_of(sample: Sample) -> list[dict[str, Any]]:
    """Every change, newest first, with the value that it replaced."""
    labels = sample.labels.select_related("attribute", "created_by", "source").order_by("pk")
    before: dict[tuple[Attribute, str, str, str], list[Value]] = {}
    events: list[dict[str, object]] = []
    for label in labels:
        undone = bool(label.source and label.source.undone_at)
        if label.source and not label.source.applied and not undone:
            continue
        key = (label.attribute, label.view, label.timepoint, label.judge)
        place = dict(zip(("view", "timepoint", "judge"), key[1:], strict=True))
        change = {
            "old": before.get(key, []),
            "new": label.readings,
            "table_import": label.source_id,
            "undone": undone,
        }
        events.append({"what": label.attribute.name, **place, **change, **_authorship(label)})
        if not undone:
            before[key] = label.readings
    for edit in sample.edits.select_related("created_by"):
        change = {"old": [edit.old] if edit.old else [], "new": [edit.new] if edit.new else []}
        blank = {"view": "", "timepoint": "", "judge": "", "table_import": None, "undone": False}
        events.append({"what": edit.what, **blank, **change, **_authorship(edit)})
    return sorted(events, key=lambda event: str(event["at"]))[::-1]


def _authorship(row: Label | Edit) -> dict[str, object]:
    return {"by": row.created_by.username, "at": row.created_at}


@transaction.atomic
def exclude(*, row: Sample | Observation, reason: str, user: User) -> None:
    """Keeps a sample or an observation out of future training. A blank reason lets it back in."""
    lock(row.dataset)
    row.refresh_from_db(fields=["excluded"])
    if (reason := clean(reason)) == row.excluded:
        return
    sample = row if isinstance(row, Sample) else row.sample
    if sample is None:
        raise InputError("unnamed_fruit", "This fruit has no sample yet, so it is not trained on anyway.")
    what = "exclusion" if isinstance(row, Sample) else f"exclusion of {row}"
    Edit.objects.create(sample=sample, what=what, old=row.excluded, new=reason, created_by=user)
    row.excluded = reason
    row.save(update_fields=["excluded"])
