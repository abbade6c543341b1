"""Says which sample each fruit of a scan is."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict

from django.contrib.auth.models import User
from django.db import transaction

from datasets.name_pattern import read_name
from datasets.problems import Check
from datasets.tables.cells import commonest_spellings
from inspection.errors import Conflict
from inspection.models import Label, Observation, Sample, Scan
from inspection.services import truth
from inspection.services.attributes import attribute_named, classes_of, readings_of
from inspection.services.namesakes import told_apart
from inspection.services.naming import clean_code, codes_for, naming_of, require_distinct
from inspection.services.observations import lock_scan
from inspection.services.samples import drop_unused, mark_leaks, merge_samples, sample_coded

_NAMING_CHECKS = (
    "sample_count_mismatch",
    "code_taken",
    "name_pattern_mismatch",
    "fruit_lost",
    "label_differs",
)


def name_found_fruit(*, scan: Scan, fruit: Sequence[Observation], user: User) -> list[Check]:
    """Codes go by position once. After that only a person, or an overlapping mask, moves a name."""
    dataset, checks = scan.dataset, []
    naming = naming_of(scan).with_name(dataset, scan.name)
    pattern = dataset.scan_settings.get("name_pattern")
    if pattern and not naming.samples and scan.named_by != "given" and read_name(pattern, scan.name) is None:
        detail = f"{scan.name} does not fit the name pattern {pattern}. Check its code, view and labels."
        checks.append(Check("name_pattern_mismatch", detail))
    positions = [one.position for one in fruit]
    codes = codes_for(scan.name, naming.samples, positions, has_grid="tray_grid" in dataset.scan_settings)
    if scan.named_by == "given" or (scan.named_by == "guess" and codes.guessed):
        _label(scan, fruit, user, joined=())
        return checks
    if codes.problem:
        return [*checks, codes.problem]
    codes = told_apart(scan, codes)
    if codes.guessed:
        others = dataset.observations.current().exclude(scan=scan)
        samples = filter(None, (sample_coded(dataset, code) for code in codes.by_position.values()))
        if taken := others.filter(sample__in=list(samples)).select_related("sample").first():
            detail = (
                f"The scan's name suggests the code {taken.sample}, but another scan shows that sample. "
                "Type that code if this is the same fruit, and else a new one."
            )
            return [*checks, Check("code_taken", detail)]
    if codes.by_position:
        checks += _assign(
            scan, {one: codes.by_position[one.position] for one in fruit}, user, guessed=codes.guessed
        )
        scan.named_by = "guess" if codes.guessed else "given"
    return checks


@transaction.atomic
def name_fruit(*, scan: Scan, codes: Mapping[int, str], user: User) -> None:
    """`codes` is by observation id, and a blank takes a name away. A code that exists joins that sample."""
    lock_scan(scan)
    fruit = {one.pk: one for one in scan.observations.current().select_related("sample")}
    if not codes.keys() <= fruit.keys():
        raise Conflict(
            "fruit_replaced", f"The fruit of {scan.name} have changed meanwhile. Look at them again."
        )
    cleaned = {fruit[pk]: clean_code(code) for pk, code in codes.items()}
    require_distinct([cleaned.get(one, one.sample.code if one.sample else "") for one in fruit.values()])
    checks = _assign(scan, cleaned, user, guessed=False)
    scan.named_by = "given"
    scan.checks = [check for check in scan.checks if check["code"] not in _NAMING_CHECKS]
    scan.checks += map(asdict, checks)
    scan.save(update_fields=["named_by", "checks"])


def _assign(scan: Scan, codes: Mapping[Observation, str], user: User, *, guessed: bool) -> list[Check]:
    before = {one: one.sample for one in codes}
    shown = set(scan.observations.current().values_list("sample", flat=True))
    # Outlines that a model was trained on are the same fruit, so they follow.
    earlier = {
        one: list(scan.observations.filter(retired=True, sample=one.sample).values_list("pk", flat=True))
        for one in codes
        if one.sample
    }
    placeholders = {one for one in codes if one.code_guessed and _shown_only_here(one, scan)}
    for one, code in codes.items():
        one.sample = (
            (sample_coded(scan.dataset, code) or scan.dataset.samples.create(code=code)) if code else None
        )
        one.code_guessed = guessed
        Observation.objects.filter(pk__in=[one.pk, *earlier.get(one, [])]).update(
            sample=one.sample, code_guessed=guessed
        )
    kept = {one.sample for one in codes}
    for one, old in before.items():
        # A guessed code meant only "the fruit in this file", so what was recorded under it follows the fruit.
        if old and one.sample and one in placeholders and old not in kept:
            merge_samples(source=old, target=one.sample, view=scan.view, timepoint=scan.timepoint, user=user)
    left = [sample for sample in before.values() if sample and sample.pk and sample not in kept]  # not merged
    touched = [sample.pk for sample in (*left, *kept) if sample]
    mark_leaks(Observation.objects.filter(scan=scan) | Observation.objects.filter(sample__in=touched))
    if left:
        drop_unused(sample.pk for sample in left)
    joined = {one.pk for one in codes if one.sample_id not in shown and one not in placeholders}
    return _label(scan, list(codes), user, joined=joined)


def _shown_only_here(fruit: Observation, scan: Scan) -> bool:
    return not Observation.objects.filter(sample=fruit.sample).exclude(scan=scan).exists()


def _label(scan: Scan, fruit: Sequence[Observation], user: User, *, joined: Collection[int]) -> list[Check]:
    """The scan's attributes fill gaps. Only for fruit that have just `joined` a sample do those that a person
    gave replace its labels, so reading a scan again never undoes a correction."""
    named = Observation.objects.filter(pk__in=[one.pk for one in fruit], sample__isnull=False)
    given, checks = naming_of(scan), []
    for name, value in given.with_name(scan.dataset, scan.name).attributes.items():
        is_new = not Label.objects.filter(sample__in=named.values("sample")).exists()  # as most photos are
        attribute = None if is_new else attribute_named(scan.dataset, name)
        labels = truth.labels_for(named, attribute) if attribute else {}
        stated = attribute and readings_of(attribute, [value], commonest_spellings(classes_of(attribute)))
        differing = [pk for pk in joined if stated and labels.get(pk, stated[0]) != stated[0]]
        open_fruit = named.exclude(pk__in=labels.keys() - (differing if name in given.attributes else ()))
        if samples := list(Sample.objects.filter(pk__in=open_fruit.values("sample"))):
            truth.record_labels(
                samples=samples, values={name: value}, view=scan.view, timepoint=scan.timepoint, user=user
            )
        if differing and name not in given.attributes:
            other = named.get(pk=differing[0])
            detail = (
                f"The scan's name says that {name} is {value}, but sample {other.sample} is labelled "
                f"{labels[other.pk]}. If this is another fruit, give it a code of its own."
            )
            checks.append(Check("label_differs", detail))
    return checks
