"""Which of a table's labels are new, changed or doubtful."""

from collections import defaultdict
from typing import Any

from datasets.tables.cells import fold
from inspection.models import Label
from inspection.models.label import as_typed
from inspection.services.import_plan import Plan, SetKey
from inspection.services.labels import Spellings, overruled
from inspection.services.verdicts import FLAG_WORDS, Recorded, Value, Verdict, learn_usual
from inspection.services.verdicts import number_flags as flags_of


def plan_labels(plan: Plan, existing: dict[int, str]) -> None:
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
        cleared = overruled(key, readings, judged, sets)
        plan.labels |= {own: [] for own in cleared}
        plan.labels[key] = readings
        was = (before or []) + [value for own in cleared for value in judged[own[4]].readings]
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
