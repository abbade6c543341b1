"""What importing a table would write, and the report that says so."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from datasets.tables.grid import Row
from datasets.tables.table import Table
from inspection.models import Attribute, BandSet, Dataset
from inspection.services.verdicts import Value

MOST_LISTED = 1000
OUTCOMES = ("new", "changed", "unchanged", "unmatched", "unreadable", "flagged")

SetKey = tuple[str, str, str, str, str]  # code, attribute's key, view, timepoint, judge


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
