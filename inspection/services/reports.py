"""Reads the reports that workers drew."""

import json
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from inspection import store
from inspection.errors import Conflict
from inspection.models import Comparison, Evaluation, Model, Observation, Sample
from mlmodels.metrics import CaseResult
from mlmodels.report import Report
from mlmodels.report_tables import Table, tables_of

SUMMARY, CASES, PLOTS = "summary.json", "cases.jsonl", "plots.json"


@dataclass(frozen=True)
class StoredPlot:
    name: str
    title: str
    caption: str
    svg: str


@dataclass(frozen=True)
class Miss:
    case: CaseResult
    observation: Observation

    @property
    def sample(self) -> Sample | None:
        """As it is now, after any renaming or merging."""
        return self.observation.sample


class StoredPlots:
    def __init__(self, row: Model | Evaluation | Comparison) -> None:
        if row.report_id is None:
            raise Conflict(
                "report_not_ready", f"There is no report of {row}, since its job is {row.job.status}."
            )
        self._path = store.path_of(row.report_id)

    @cached_property
    def plots(self) -> list[StoredPlot]:
        with zipfile.ZipFile(self._path) as archive:
            return [
                StoredPlot(**plot, svg=archive.read(f"{plot['name']}.svg").decode())
                for plot in json.loads(archive.read(PLOTS))
            ]

    def picture(self, name: str) -> bytes | None:
        with zipfile.ZipFile(self._path) as archive:
            return archive.read(name) if name.endswith(".png") and name in archive.namelist() else None


class StoredReport(StoredPlots):
    @cached_property
    def summary(self) -> Report:
        """The report, with only its worst cases."""
        with zipfile.ZipFile(self._path) as archive:
            return Report.model_validate_json(archive.read(SUMMARY))

    def cases(self) -> Iterator[CaseResult]:
        with zipfile.ZipFile(self._path) as archive, archive.open(CASES) as lines:
            yield from map(CaseResult.model_validate_json, lines)

    def whole(self) -> Report:
        return self.summary.model_copy(update={"cases": list(self.cases())})

    def tables(self) -> dict[str, Table]:
        return tables_of(self.summary, self.cases())

    def worst(self) -> list[Miss]:
        cases = self.summary.cases
        seen = Observation.objects.select_related("sample__dataset").in_bulk(
            [int(case.key) for case in cases]
        )
        return [Miss(case, seen[int(case.key)]) for case in cases]
