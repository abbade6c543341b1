"""Compares a table with a dataset, beginning with which sample each row is."""

from collections import defaultdict
from itertools import count
from pathlib import PurePosixPath

from datasets.tables.cells import near_key
from datasets.tables.table import Table
from inspection.models import Attribute, BandSet, Dataset, Observation
from inspection.services.codes import respelled
from inspection.services.import_labels import plan_labels
from inspection.services.import_plan import Plan
from inspection.services.import_spectra import Stored, digests, plan_spectra, stored_spectra
from inspection.services.visibility import samples_of


def make_plan(dataset: Dataset, table: Table, attributes: dict[str, Attribute], *, join_near: bool) -> Plan:
    plan = Plan(dataset, table, attributes)
    grid = table.grid
    existing = dict(samples_of(dataset).values_list("pk", "code"))
    stored: Stored = {}
    if grid.spectra is not None:
        plan.band_set = BandSet.of(grid.spectra.shape[1], grid.wavelengths_nm)
        stored = stored_spectra(plan, existing)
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
        plan_spectra(plan, stored)
    plan_labels(plan, existing)
    for at in plan.outcomes["changed"]:
        plan.outcomes["new"].pop(at, None)
    plan.outcomes["unchanged"] = {
        at: {} for at in plan.codes if at not in plan.outcomes["new"] and at not in plan.outcomes["changed"]
    }
    return plan


def _invent_codes(plan: Plan, stored: Stored) -> None:
    """A row joins an existing sample only by its very spectrum, never by a made-up code."""
    stem = PurePosixPath(plan.table.grid.rows[0].file.partition(", sheet ")[0]).stem[:150]
    taken = {code.rpartition("-")[0] for code in plan.dataset.samples.values_list("code", flat=True)}
    prefix = next(name for n in count(1) if (name := stem if n == 1 else f"{stem}({n})") not in taken)
    digits = len(str(len(plan.table.grid.rows)))
    owners = {digest: alike[0].place[0] for digest, alike in stored.items()}
    for at, digest in digests(plan):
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
