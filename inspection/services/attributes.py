"""Creating and changing attributes, and reading typed values as theirs."""

import json
import re
from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Q

from datasets.problems import InputError
from datasets.tables import cells
from datasets.tables.headings import Heading
from datasets.tables.options import MAX_ATTRIBUTES, NAME_LENGTH, excess_of_class
from inspection.errors import Conflict
from inspection.models import Attribute, Dataset, Edit, Label
from inspection.models.label import summarised
from inspection.services.datasets import lock
from inspection.services.verdicts import Value, refresh_usual
from inspection.services.visibility import attributes_of


def attribute_named(dataset: Dataset, name: str) -> Attribute | None:
    """With or without its unit, in any case."""
    keys = [cells.fold(name), cells.fold(Heading.read(name).name)]
    found = attributes_of(dataset).filter(key__in=keys)
    return min(found, key=lambda attribute: keys.index(attribute.key), default=None)


def unsaved_attribute(dataset: Dataset, heading: Heading, **fields: Any) -> Attribute:
    if not 0 < len(heading.name) <= NAME_LENGTH:
        raise InputError("invalid_attribute", f"An attribute's name needs 1 to {NAME_LENGTH} characters.")
    return Attribute(
        dataset=dataset,
        name=heading.name,
        key=cells.fold(heading.name),
        kind=heading.kind or "class",
        unit=heading.unit if heading.kind == "number" else "",
        factor=(heading.factor or 1) if heading.kind == "number" else 1,
        **fields,
    )


def saved(attribute: Attribute) -> Attribute:
    """Call this with the dataset locked. One that an undone import left behind is taken up again."""
    if attribute.pk is not None:
        return attribute
    others = attribute.dataset.attributes
    if existing := others.filter(key=attribute.key).first():
        if existing.kind != attribute.kind:
            raise Conflict("kind_differs", f"{existing} is a {existing.kind} here. Use another name.")
        others.filter(pk=existing.pk, source__applied=False).update(source=attribute.source)
        return existing
    if others.count() >= MAX_ATTRIBUTES:
        raise InputError("too_large", f"A dataset holds at most {MAX_ATTRIBUTES} attributes.")
    attribute.save()
    return attribute


def attribute_for(dataset: Dataset, name: str, values: Sequence[object]) -> Attribute:
    """The existing one, or an unsaved one of the kind that these values suggest."""
    name = cells.clean(name)
    if attribute := attribute_named(dataset, name):
        return attribute
    texts = [text for value in values if not cells.is_missing(text := _text(name, value))]
    numeric = all(cells.number(text) is not None and not re.fullmatch(r"0\d+", text) for text in texts)
    heading = Heading.read(name)
    kind = heading.kind or ("number" if numeric else "class")
    return unsaved_attribute(dataset, Heading(heading.name, heading.unit, kind, heading.factor))


def classes_of(attribute: Attribute) -> tuple[str, ...]:
    if attribute.kind != "class" or attribute.pk is None:
        return ()
    labels = Label.objects.filter(attribute=attribute)
    votes = dict(labels.lone().values_list("vote").annotate(split=Count("pk", filter=Q(unanimous=False))))
    others = [labels.accompanied(), *([labels.lone().filter(unanimous=False)] if any(votes.values()) else [])]
    sets = [readings for some in others for readings in some.values_list("readings", flat=True).distinct()]
    return tuple(sorted(set(filter(None, votes)).union(*sets)))


def _text(name: str, value: object) -> str:
    if isinstance(value, list | dict):
        raise InputError("invalid_label", f"{name} must be one number or word, not {json.dumps(value)[:40]}.")
    if isinstance(value, bool):
        return json.dumps(value)
    return (
        cells.number_text(value)
        if isinstance(value, float)
        else cells.clean("" if value is None else str(value))
    )


def readings_of(attribute: Attribute, values: Sequence[object], spellings: dict[str, str]) -> list[Value]:
    """Blanks are left out. `spellings` holds the classes by folded name, and learns new ones."""
    readings: list[Value] = []
    for value in values:
        text = _text(attribute.name, value)
        if cells.is_missing(text, among_numbers=attribute.kind == "number"):
            continue
        if attribute.kind == "class":
            if excess := excess_of_class(text):
                raise InputError("invalid_label", f"A class of {attribute} is {excess}.")
            readings.append(spellings.setdefault(cells.fold(text), text))
        elif (number := cells.number(text)) is None or abs(number) >= 1e30 or cells.is_ambiguous(text, {"."}):
            raise InputError(
                "invalid_label", f"{attribute} is a number, and {text[:40]!r} is not one. Write it like 12.5."
            )
        else:
            readings.append(number)
    return readings


@transaction.atomic
def create_attribute(
    *, dataset: Dataset, name: str, kind: str, unit: str = "", factor: float = 1
) -> Attribute:
    lock(dataset)
    _check_free(dataset, name := cells.clean(name))
    _check_factor(factor)
    heading = Heading(name, unit, "class" if kind == "class" else "number", factor)
    return saved(unsaved_attribute(dataset, heading, kind_confirmed=True))


def _check_factor(factor: float) -> None:
    if not 0 < factor <= 1e9:
        raise InputError(
            "invalid_attribute", "A factor is a number above 0, such as 2 for juice diluted 1:1."
        )


def _check_free(dataset: Dataset, name: str) -> None:
    if attributes_of(dataset).filter(key=cells.fold(name)).exists():
        raise Conflict("name_taken", f"Dataset {dataset} already has an attribute {name!r}.")


@transaction.atomic
def change_attribute(*, attribute: Attribute, user: User, **changes: Any) -> Attribute:
    """Takes `name`, `kind`, `unit` and `factor`."""
    lock(attribute.dataset)
    attribute.refresh_from_db()
    _check_factor(changes.get("factor", 1))
    if changes.get("kind", attribute.kind) == "class":
        changes |= {"unit": "", "factor": 1}
    if "name" in changes:
        changes["name"] = cells.clean(changes["name"]) or attribute.name
        key = cells.fold(changes["name"])
        if attribute.dataset.attributes.filter(key=key).exclude(pk=attribute.pk).exists():
            raise Conflict(
                "name_taken", f"Dataset {attribute.dataset} already has an attribute of that name."
            )
        attribute.key = key
    if changes.get("kind", attribute.kind) != attribute.kind:
        _convert(attribute, changes["kind"])
    attribute.kind_confirmed |= "kind" in changes
    for field, new in changes.items():
        if (old := getattr(attribute, field)) != new:
            Edit.objects.create(attribute=attribute, what=field, old=old, new=new, created_by=user)
            setattr(attribute, field, new)
    attribute.save()
    refresh_usual([attribute])
    return attribute


def _convert(attribute: Attribute, kind: str) -> None:
    """History too, since an undo can bring any of it back."""
    labels = Label.objects.filter(attribute=attribute)
    if attribute.dataset.jobs.filter(kind="import_table", status="running").exists():
        raise Conflict("import_running", "An import is running. Change the kind once it has finished.")
    if kind == "number" and attribute.regions.current().exists():
        raise Conflict("has_regions", f"Regions are marked with {attribute}, so it cannot be a number.")
    wrong = [name for name in classes_of(attribute) if cells.number(name) is None]
    if wrong:
        raise InputError("not_numbers", f"{attribute} holds {wrong[0][:40]!r}, so it cannot be a number.")
    for readings in list(labels.values_list("readings", flat=True).distinct()):
        texts = [_text(attribute.name, value) for value in readings]
        numbers = [number for text in texts if (number := cells.number(text)) is not None]
        if kind == "number" and len(numbers) < len(texts):
            new = summarised(texts) | {"count": 0}  # stays in the history as typed, and never counts again
        else:
            new = summarised(texts if kind == "class" else numbers)
        labels.filter(readings=readings).update(**new)
    labels.filter(count=0).note_company()
