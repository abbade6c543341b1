"""Marking a scan's pixels with classes, erasing them, and taking either back."""

from collections.abc import Iterable, Sequence

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from numpy.typing import NDArray

from datasets.fruit import Box, intersection
from datasets.problems import InputError
from datasets.regions.area import Area
from datasets.tables import cells
from datasets.tables.headings import Heading
from inspection.errors import Conflict
from inspection.models import Attribute, Region, RegionEdit, Scan
from inspection.models.region import packed
from inspection.services.attributes import attribute_named, classes_of, readings_of, saved, unsaved_attribute
from inspection.services.file_sets import keep_files
from inspection.services.observations import lock_scan
from inspection.store import HashedFile

Mark = tuple[str | None, Area]  # a class and its pixels; with no class, they are erased


def masks_in(regions: Iterable[Region], box: Box) -> dict[str, NDArray[np.bool_]]:
    """For each class that reaches into `box`, a mask of that size. Give one scan's, of one attribute."""
    masks: dict[str, NDArray[np.bool_]] = {}
    for region in regions:
        if intersection(Box(**region.box), box) and (mask := region.area().within(box)).any():
            masks[region.value] = masks[region.value] | mask if region.value in masks else mask
    return masks


def known_classes(attribute: Attribute) -> list[str]:
    """Those of its labels, and then those that only regions have."""
    marked = attribute.regions.current().order_by("value").values_list("value", flat=True).distinct()
    return list(dict.fromkeys([*classes_of(attribute), *marked]))


@transaction.atomic
def paint(
    *,
    scan: Scan,
    attribute: str,
    marks: Iterable[Mark],
    user: User,
    files: Sequence[HashedFile] = (),
    replace: bool = False,
) -> RegionEdit:
    """Later marks cover earlier ones. A file takes the place of one of the same name; `replace`, of all."""
    lock_scan(scan)
    target = _class_attribute(scan, attribute)
    spellings = cells.commonest_spellings(known_classes(target))
    edit = scan.region_edits.create(created_by=user, files=keep_files({"regions": files}) if files else None)
    file_name = files[0].name.rpartition("/")[2] if files else ""
    before = list(scan.regions.current().filter(attribute=target))
    rows = [row for row in before if not (replace or (files and row.file_name == file_name))]
    for name, area in marks:
        value = None if name is None else _spelled(target, name, spellings)
        rows = [rest for row in rows if (rest := _rest_of(row, area))]
        if value is not None:
            rows.append(
                Region(
                    scan=scan,
                    attribute=target,
                    value=value,
                    file_name=file_name,
                    created_by=user,
                    **packed(area),
                )
            )
    _put_in_place(before, rows, edit)
    return edit


def _class_attribute(scan: Scan, name: str) -> Attribute:
    name = cells.clean(name)
    attribute = attribute_named(scan.dataset, name) or saved(
        unsaved_attribute(scan.dataset, Heading(name, "", "class"), kind_confirmed=True)
    )
    if attribute.kind != "class":
        raise InputError(
            "not_a_class", f"{attribute} is a number, and regions mark classes. Name another attribute."
        )
    if attribute.source_id:  # so that undoing the import that brought it leaves it to the regions
        Attribute.objects.filter(pk=attribute.pk).update(source=None)
    return attribute


def _spelled(attribute: Attribute, name: str, spellings: dict[str, str]) -> str:
    readings = readings_of(attribute, [name], spellings)
    if not readings:
        raise InputError("invalid_class", f"{name!r} reads as a missing value. Give the class a name.")
    return str(readings[0])


def _rest_of(row: Region, covered: Area) -> Region | None:
    if not intersection(Box(**row.box), covered.box) or not (area := row.area()).meets(covered):
        return row
    if (rest := area.without(covered)) is None:
        return None
    same = {
        name: getattr(row, name)
        for name in ("scan_id", "attribute_id", "value", "file_name", "created_by_id")
    }
    return Region(**same, **packed(rest))


def _put_in_place(before: Sequence[Region], after: Sequence[Region], edit: RegionEdit) -> None:
    """A region that comes out as it was keeps its row, so sending a mask again outdates no model."""
    gone = {_content(row): row.pk for row in before}
    new = [row for row in after if gone.pop(_content(row), None) is None]
    Region.objects.filter(pk__in=gone.values()).update(retired=True, retired_in=edit)
    for row in new:
        row.made_in = edit
    Region.objects.bulk_create(new)


def _content(row: Region) -> tuple[str, Box, bytes]:
    return row.value, Box(**row.box), bytes(row.mask)


@transaction.atomic
def retire(*, scan: Scan, regions: Iterable[int], user: User) -> RegionEdit:
    lock_scan(scan)
    edit = scan.region_edits.create(created_by=user)
    scan.regions.current().filter(pk__in=regions).update(retired=True, retired_in=edit)
    return edit


def last_edit(scan: Scan) -> RegionEdit | None:
    """The one that an undo would take back."""
    return scan.region_edits.filter(undone=False).last()


@transaction.atomic
def undo(*, scan: Scan, expected: int | None = None) -> None:
    """`expected` is the edit that the person believes to be the last, in case a colleague drew since."""
    lock_scan(scan)
    edit = last_edit(scan)
    if edit is None:
        raise Conflict("nothing_to_undo", f"No change to the regions of {scan.name} is left to undo.")
    if expected not in (None, edit.pk):
        raise Conflict("regions_changed", "The regions have changed meanwhile. Look at them, and undo again.")
    edit.made.update(retired=True)
    edit.retired.update(retired=False, retired_in=None)
    edit.undone = True
    edit.save(update_fields=["undone"])
