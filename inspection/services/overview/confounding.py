"""Notices a class that coincides with a batch or a day, which a model would learn in its place."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from django.utils import timezone

from inspection import store
from inspection.models import Attribute, FileEntry, Scan
from inspection.services.overview.draw import Drawn

_CIRCUMSTANCE = re.compile(
    r"(?<![a-z])(batch|lot|day|date|week|session|harvest|season|year|operator|instrument|camera)(?![a-z])"
    r"|批|日期",
    re.IGNORECASE,
)
_DATE_IN_NAME = re.compile(r"(?<!\d)(20\d\d)([-_.]?)(0[1-9]|1[0-2])\2(0[1-9]|[12]\d|3[01])(?!\d)")
_DATE_IN_HEADER = re.compile(r"(?im)^acquisition (?:date|time)\s*=.*?(\d{1,4}[-./]\d\d?[-./]\d{1,4})")
_HEADER_BYTES = 32 * 1024
_NEARLY_ALL = 0.9
_FEWEST_FRUIT = 4  # fewer coincide with something by chance


def is_circumstance(attribute: Attribute) -> bool:
    """Of how the fruit were gathered or measured, and not of the fruit."""
    return bool(_CIRCUMSTANCE.search(attribute.name))


def coincidences(drawn: Sequence[Drawn], attributes: Sequence[Attribute]) -> Iterator[str]:
    days = _scan_days({one.seen.scan for one in drawn if one.seen.scan})
    groupings: dict[str, list[object]] = {
        attribute.name: [one.labels.get(attribute) for one in drawn]
        for attribute in filter(is_circumstance, attributes)
    }
    groupings["the day of scanning"] = [days.get(one.seen.scan_id) for one in drawn]
    groupings["the day of upload"] = [
        timezone.localdate(scan.created_at) if (scan := one.seen.scan) and scan.pk not in days else None
        for one in drawn
    ]
    for target in (one for one in attributes if one.kind == "class" and not is_circumstance(one)):
        for name, groups in groupings.items():
            fruit = {
                (one.seen.sample_id, str(one.labels[target]), group)
                for one, group in zip(drawn, groups, strict=True)
                if target in one.labels and group is not None
            }
            if classes := set_apart((label, group) for _, label, group in fruit):
                yield (
                    f"{target} coincides with {name}: that alone tells which fruit are "
                    f"{' or '.join(classes[:5])}. A model could learn it in place of the fruit, and still "
                    "test well. Measure some fruit of every class together."
                )


def set_apart(fruit: Iterable[tuple[str, object]]) -> list[str]:
    """Given each fruit's class and group, the classes that the group alone nearly tells from the rest."""
    by_group: dict[object, Counter[str]] = defaultdict(Counter)
    for label, group in fruit:
        by_group[group][label] += 1
    totals = sum(by_group.values(), Counter[str]())
    if totals.total() < 3 * len(by_group):  # a group of one or two fruit is pure by chance
        return []
    apart = []
    for label, total in sorted(totals.items()):
        own = [counts for counts in by_group.values() if counts[label] >= _NEARLY_ALL * counts.total()]
        inside, others = sum(counts[label] for counts in own), totals.total() - total
        strays = sum(counts.total() for counts in own) - inside
        is_clear = inside >= _NEARLY_ALL * total and strays <= (1 - _NEARLY_ALL) * others
        if is_clear and min(total, others) >= _FEWEST_FRUIT:
            apart.append(label)
    return apart


def _scan_days(scans: set[Scan]) -> Mapping[int | None, str]:
    """From a date in the scan's name or folder, or else in its ENVI header."""
    entries = FileEntry.objects.filter(file_set__in={scan.files_id for scan in scans}, role="scan")
    headers = dict(entries.filter(name__iendswith=".hdr").values_list("file_set", "file"))
    days: dict[int | None, str] = {}
    for scan in scans:
        if named := _DATE_IN_NAME.search(scan.name):
            days[scan.pk] = "-".join(named.group(1, 3, 4))
        elif scan.files_id in headers and (path := store.path_of(headers[scan.files_id])).exists():
            with path.open("rb") as header:
                if stated := _DATE_IN_HEADER.search(header.read(_HEADER_BYTES).decode("latin-1")):
                    days[scan.pk] = stated[1]
    return days
