"""Compares a table with a dataset: what importing it would write, and the report that says so."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import count
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from datasets.tables.cells import fold, narrowing_key, near_key
from datasets.tables.grid import Row
from datasets.tables.table import Table
from inspection.models import Attribute, BandSet, Dataset, Label, Observation
from inspection.models.label import as_typed
from inspection.services.codes import respelled
from inspection.services.labels import Spellings
from inspection.services.verdicts import FLAG_WORDS, Recorded, Value, Verdict, learn_usual
from inspection.services.verdicts import number_flags as flags_of
from inspection.services.visibility import samples_of

MOST_LISTED = 1000
OUTCOMES = ("new", "changed", "unchanged", "unmatched", "unreadable", "flagged")

SetKey = tuple[str, str, str, str, str]  # code, attribute's key, view, timepoint, judge
Place = tuple[str, str, str]  # code, and the keys of view and timepoint


class StoredSpectrum(NamedTuple):
    pk: int
    place: Place
    source: int | None


Stored = dict[bytes, list[StoredSpectrum]]  # by digest


@dataclass
class Plan:
    dataset: Dataset
    table: Table
    attributes: dict[str, Attribute]  # by key; new ones are unsaved
    codes: dict[int, str] = field(default_factory=dict)  # by index, for the rows that can be read
    new_codes: list[str] = field(default_factory=list)
    band_set: BandSet | None = None
    spectra: list[int] = field(default_factory=list)  # the rows whose spectra are new
    labels: dict[SetKey, list[Value]] = field(default_factory=dict)  # the sets to write; an empty one clears
    outcomes: dict[str, dict[int, dict[str, Any]]] = field(default_factory=lambda: defaultdict(dict))
    same_labels: list[int] = field(default_factory=list)  # ids of stored ones that the table holds too
    same_spectra: list[int] = field(default_factory=list)
    replaced: list[int] = field(default_factory=list)  # ids of the stored spectra that it corrects

    def restated(self) -> dict[str, list[int]]:
        """What this import inherits if an earlier one is undone. A mere repeat inherits nothing."""
        changes = self.labels or self.spectra or self.new_codes
        return {"labels": self.same_labels, "observations": self.same_spectra} if changes else {}

    def note(self, outcome: str, at: int, **facts: Any) -> None:
        self.outcomes[outcome].setdefault(at, facts)

    def note_change(self, at: int, what: str, old: list[Value], new: list[Value]) -> None:
        self.note("changed", at, changes=[])
        change = {"attribute": what, "old": old, "new": new}
        if change not in (changes := self.outcomes["changed"][at]["changes"]):
            changes.append(change)

    def report(self) -> dict[str, Any]:
        rows = self.table.grid.rows
        several = rows[0].file != rows[-1].file

        def entry(row: Row, at: int, facts: dict[str, Any]) -> dict[str, Any]:
            named = {"file": row.file} if several else {}
            return {"row": row.number, **named, "sample": self.codes.get(at), **facts}

        listed = {
            outcome: [entry(rows[at], at, found[at]) for at in sorted(found)[:MOST_LISTED]]
            for outcome in OUTCOMES
            if (found := self.outcomes[outcome]) is not None and outcome != "unchanged"
        }
        counts = {outcome: len(self.outcomes[outcome]) for outcome in OUTCOMES}
        labels = sum(map(bool, self.labels.values()))
        written = {"samples": len(self.new_codes), "labels": labels, "spectra": len(self.spectra)}
        return {"counts": counts | written, **listed}


def make_plan(dataset: Dataset, table: Table, attributes: dict[str, Attribute], *, join_near: bool) -> Plan:
    plan = Plan(dataset, table, attributes)
    grid = table.grid
    existing = dict(samples_of(dataset).values_list("pk", "code"))
    stored: Stored = {}
    if grid.spectra is not None:
        plan.band_set = BandSet.of(grid.spectra.shape[1], grid.wavelengths_nm)
        stored = _stored_spectra(plan, existing)
    for at, row in enumerate(grid.rows):
        if row.problem:
            plan.note("unreadable", at, detail=row.problem)
        else:
            plan.codes[at] = table.codes[at] if table.codes else ""
    known = set(existing.values())
    if table.codes is None:
        _invent_codes(plan, stored)
    else:
        _match_codes(plan, known, join_near)
    plan.new_codes = [code for code in dict.fromkeys(plan.codes.values()) if code not in known]
    for at, code in plan.codes.items():
        if code not in known:
            plan.note("new", at)
    if grid.spectra is not None:
        _plan_spectra(plan, stored)
    _plan_labels(plan, existing)
    for at in plan.outcomes["changed"]:
        plan.outcomes["new"].pop(at, None)
    plan.outcomes["unchanged"] = {
        at: {} for at in plan.codes if at not in plan.outcomes["new"] and at not in plan.outcomes["changed"]
    }
    return plan


def _digest(spectrum: Any) -> bytes:
    return blake2b(spectrum, digest_size=16).digest()


def _digests(plan: Plan) -> Iterator[tuple[int, bytes]]:
    assert plan.table.grid.spectra is not None
    return ((at, _digest(plan.table.grid.spectra[at].tobytes())) for at in plan.codes)


def _stored_spectra(plan: Plan, codes: dict[int, str]) -> Stored:
    alike = Observation.objects.current().filter(dataset=plan.dataset, band_set=plan.band_set).order_by("pk")
    stored = defaultdict(list)
    for pk, sample, view, timepoint, source, spectrum in alike.values_list(
        "pk", "sample", "view", "timepoint", "source", "spectrum"
    ).iterator():
        if sample in codes:
            place = codes[sample], narrowing_key(view), narrowing_key(timepoint)
            stored[_digest(spectrum)].append(StoredSpectrum(pk, place, source))
    return stored


def _invent_codes(plan: Plan, stored: Stored) -> None:
    """A row joins an existing sample only by its very spectrum, never by a made-up code."""
    stem = PurePosixPath(plan.table.grid.rows[0].file.partition(", sheet ")[0]).stem[:150]
    taken = {code.rpartition("-")[0] for code in plan.dataset.samples.values_list("code", flat=True)}
    prefix = next(name for n in count(1) if (name := stem if n == 1 else f"{stem}({n})") not in taken)
    digits = len(str(len(plan.table.grid.rows)))
    owners = {digest: alike[0].place[0] for digest, alike in stored.items()}
    for at, digest in _digests(plan):
        plan.codes[at] = owners.setdefault(digest, f"{prefix}-{at + 1:0{digits}}")
    example = next(iter(plan.codes.values()), "")
    plan.table.grid.notes.append(
        f"No column holds sample codes, so each row is its own sample, such as {example}. "
        "If several rows show one fruit, name the column that tells fruit apart with `columns`."
    )


def _match_codes(plan: Plan, known: set[str], join_near: bool) -> None:
    own = set(plan.codes.values())
    alike = defaultdict(list)
    for code in sorted(known | own):
        alike[near_key(code)].append(code)
    near = {
        code: [other for other in group if other != code]
        for group in alike.values()
        if group[1:]
        for code in group
    }
    observed = set(
        Observation.objects.current().filter(dataset=plan.dataset).values_list("sample__code", flat=True)
    )
    joined = respelled(own, known)
    for code in own - known if join_near else ():
        if len(others := near.get(code, [])) == 1 and others[0] not in own:
            joined[code] = others[0]
    for at, written in plan.codes.items():
        code = plan.codes[at] = joined.get(written, written)
        others = [other for other in near.get(code, []) if other not in joined]
        if (others and code not in known) or (plan.band_set is None and code not in observed):
            plan.note("unmatched", at, near=others[:5])
    for code, other in sorted(joined.items())[:20]:
        plan.table.grid.notes.append(f"{code} was taken for sample {other}.")


def _plan_spectra(plan: Plan, stored: Stored) -> None:
    table = plan.table
    left = defaultdict(list)
    for digest, alike in stored.items():
        for one in alike:
            left[digest, one.place].append(one)
    repeated, fresh = [], []
    for at, digest in _digests(plan):
        place = (plan.codes[at], narrowing_key(table.views[at]), narrowing_key(table.timepoints[at]))
        if same := left.get((digest, place)):
            repeated.append(same.pop())
        else:
            fresh.append((at, digest, place))
    plan.same_spectra, plan.spectra = [one.pk for one in repeated], [at for at, _, _ in fresh]
    dropped = _dropped(plan.dataset, repeated, [one for alike in left.values() for one in alike])
    replaced = {pk for place in {place for _, _, place in fresh} for pk in dropped.get(place, ())}
    plan.replaced = sorted(replaced)

    kept = [
        (digest, one.place) for digest, alike in stored.items() for one in alike if one.pk not in replaced
    ]
    owners = {digest: place[0] for digest, place in reversed(kept)}
    measured = {place for _, place in kept}
    again = 0
    for at, digest, place in fresh:
        if place in dropped:
            plan.note_change(at, "spectrum", [f"observation {pk}" for pk in dropped[place][:5]], ["this row"])
        else:
            plan.note("new", at)
            again += place in measured
        if (owner := owners.setdefault(digest, place[0])) != place[0]:
            plan.note("flagged", at, detail=f"the very same spectrum as sample {owner}")
    if again:
        table.grid.notes.append(
            f"{again:,} spectra join samples that already have others. If they are meant to replace those, "
            "undo the earlier import."
        )


def _dropped(
    dataset: Dataset, repeated: list[StoredSpectrum], others: list[StoredSpectrum]
) -> dict[Place, list[int]]:
    """A table that repeats an import's spectra is its new version. These are the ones it no longer holds."""
    sources, ids = {one.source for one in repeated}, {one.pk for one in repeated}
    versions, held = set(), set()
    for pk, restated in dataset.imports.filter(applied=True).values_list("pk", "restated") if ids else ():
        inherited = restated.get("observations", [])
        if pk in sources or not ids.isdisjoint(inherited):
            versions.add(pk)
            held.update(inherited)
    dropped = defaultdict(list)
    for one in others:
        if one.source in versions or (one.source and one.pk in held):  # a scan's spectrum is never replaced
            dropped[one.place].append(one.pk)
    return dropped


def _plan_labels(plan: Plan, existing: dict[int, str]) -> None:
    table = plan.table
    keys = {attribute.pk: key for key, attribute in plan.attributes.items() if attribute.pk}
    current = Label.objects.filter(attribute__in=list(keys)).current().values_list("pk", *Recorded._fields)
    old: dict[tuple[str, str, str, str], dict[str, Recorded]] = defaultdict(dict)
    ids: dict[SetKey, int] = {}
    for pk, *fields in current.iterator(5000):
        label = Recorded._make(fields)
        place = existing.get(label.sample_id, ""), keys[label.attribute_id], label.view, label.timepoint
        old[place][label.judge], ids[*place, label.judge] = label, pk
    spellings = Spellings({label[2:5] for judged in old.values() for label in judged.values()})

    sets: dict[SetKey, list[Value]] = defaultdict(list)
    rows: dict[SetKey, list[int]] = defaultdict(list)
    means = []
    columns = [(column, fold(column.heading.name), values) for column, values in table.values]
    for at, code in plan.codes.items():
        for column, name, values in columns:
            if (value := values[at]) is not None:
                key = (
                    code,
                    name,
                    *spellings.of(table.views[at], table.timepoints[at], column.judge or table.judges[at]),
                )
                if column.role == "mean":
                    means.append((key, at, value))
                else:
                    sets[key].append(value)
                    rows[key].append(at)
    read = {key[:4] for key in sets} if means else set()
    for key, at, value in means:  # a mean stands in only where no reading was written down
        if key[:4] not in read:
            sets[key], rows[key] = [value], [at]

    unlike = []
    named = {key[:4] for key in sets if key[4]}
    for key, readings in sets.items():
        if plan.band_set and rows[key][0] != rows[key][-1]:  # a label is repeated beside each spectrum
            by_row = defaultdict(list)
            for at, value in zip(rows[key], readings, strict=True):
                by_row[at].append(value)
            if len(set(map(tuple, by_row.values()))) == 1:
                readings = sets[key] = by_row[rows[key][0]]
            else:
                unlike.append(key)
        judged, attribute = old.get(key[:4], {}), plan.attributes[key[1]]
        before = judged[key[4]].readings if key[4] in judged else None
        if readings == before:
            plan.same_labels.append(ids[key])
            continue
        if (
            judged
            and key[:4] not in named
            and Verdict(attribute, [*judged.values()]).is_restated_by(readings)
        ):
            plan.same_labels += [ids[*key[:4], judge] for judge in judged]
            continue
        overruled = [] if key[4] else [judge for judge in judged if (*key[:4], judge) not in sets]
        for judge in overruled:
            plan.labels[*key[:4], judge] = []
        plan.labels[key] = readings
        was = (before or []) + [value for judge in overruled for value in judged[judge].readings]
        for at in rows[key]:
            if was:
                plan.note_change(at, attribute.name, was, readings)
            else:
                plan.note("new", at)
    for code, name, *_ in unlike[:1]:
        table.grid.notes.append(
            f"Rows with one code differ in their labels, as {code} does in {plan.attributes[name]}, and were "
            "averaged or voted on. If they show other sides or days, give the column that says so the role "
            "view or timepoint with `columns`. If they are other fruit, give them codes of their own."
        )
    _flag(plan, sets, rows, old)


def _flag(
    plan: Plan,
    sets: dict[SetKey, list[Any]],
    rows: dict[SetKey, list[int]],
    old: dict[tuple[str, str, str, str], dict[str, Recorded]],
) -> None:
    everything: dict[str, list[Any]] = defaultdict(list)
    for place, judged in old.items():
        everything[place[1]] += [
            label.readings
            for judge, label in judged.items()
            if (*place, judge) not in sets and (*place, judge) not in plan.labels
        ]
    for key, readings in sets.items():
        everything[key[1]].append(readings)
    numbers = {key: attribute for key, attribute in plan.attributes.items() if attribute.kind == "number"}
    for name, attribute in numbers.items():
        learn_usual(attribute, everything[name])
    for key, readings in sets.items():
        attribute = plan.attributes[key[1]]
        flags = (
            flags_of(attribute, readings) if key[1] in numbers else ["disagree"] * (len(set(readings)) > 1)
        )
        if flags:
            doubt = ", ".join(FLAG_WORDS[flag] for flag in flags)
            plan.note("flagged", rows[key][0], detail=f"{attribute} {as_typed(readings)}: {doubt}")
