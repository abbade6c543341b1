"""Draws a report and packs it as one zip, so that a page only has to read the parts that it shows."""

import json
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from datasets.files import NamedFile
from inspection import store
from inspection.services.reports import CASES, PLOTS, SUMMARY
from mlmodels.plots import Plot, plots_of
from mlmodels.report import Report


def write_report(report: Report, folder: Path) -> store.HashedFile:
    summary = report.model_copy(update={"cases": report.worst()})
    cases = "\n".join(case.model_dump_json() for case in report.cases)
    return write_plots(
        plots_of(report), folder, {SUMMARY: summary.model_dump_json(), CASES: cases, **report.pictures}
    )


def write_plots(plots: Sequence[Plot], folder: Path, more: Mapping[str, str | bytes]) -> store.HashedFile:
    listed = [{"name": plot.name, "title": plot.title, "caption": plot.caption} for plot in plots]
    parts: dict[str, str | bytes] = {
        PLOTS: json.dumps(listed),
        **{f"{plot.name}.svg": plot.svg() for plot in plots},
        **more,
    }
    with zipfile.ZipFile(folder / "report", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return store.hashed(NamedFile("report", folder / "report"))
