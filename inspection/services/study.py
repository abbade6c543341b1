"""A comparison's finished candidates side by side, as a study would publish them."""

from dataclasses import dataclass

from inspection.models import Comparison
from inspection.services.comparisons import Candidate, candidates_of
from inspection.services.reports import StoredReport
from mlmodels.map_report import map_columns
from mlmodels.report import Report
from mlmodels.report_tables import Table, figure_names


@dataclass(frozen=True)
class Study:
    candidates: list[tuple[Candidate, Report]]  # best first

    @classmethod
    def of(cls, comparison: Comparison) -> "Study":
        ranked = [one for one in candidates_of(comparison) if one.rank and one.model.report_id]
        return cls([(one, StoredReport(one.model).summary) for one in ranked])

    @property
    def columns(self) -> list[tuple[str, str, str]]:
        """Each one's part, figure and title."""
        every = (
            (part, name, title)
            for _, report in self.candidates
            for part in ("validation", "test")
            if part in report.parts
            for name, title in figure_names(report).items()
        )
        return list(dict.fromkeys(every))

    def table(self) -> Table:
        by_map = [
            map_columns(report.maps, report.maps.figures[0]) if report.maps else {}
            for _, report in self.candidates
        ]
        titles, columns = list(dict.fromkeys(title for found in by_map for title in found)), self.columns
        rows = [
            [
                candidate.label,
                *(getattr(report.parts.get(part), name, None) for part, name, _ in columns),
                *map(found.get, titles),
            ]
            for (candidate, report), found in zip(self.candidates, by_map, strict=True)
        ]
        header = [f"{part} {title}" for part, _, title in columns] + [f"map: {title}" for title in titles]
        return Table(["candidate", *header], rows)
