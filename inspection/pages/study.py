"""A comparison's table, curves, confusion matrices and maps, put into words for models/study.html."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from django.urls import reverse

from inspection.pages.report import map_text
from inspection.services.reports import StoredPlot
from inspection.services.study import Study
from mlmodels.map_report import MAP_NAMES, map_columns
from mlmodels.report_tables import figure_text

_MAP_TITLES = ("Peak inside", "IoU")


def study_context(study: Study, plots: Sequence[StoredPlot]) -> dict[str, Any]:
    columns = study.columns
    header = [
        (part, [title for *_, title in own]) for part, own in groupby(columns, lambda column: column[0])
    ]
    mapped = [(candidate, report.maps) for candidate, report in study.candidates if report.maps]
    map_titles = _MAP_TITLES if any(maps.with_regions for _, maps in mapped) else ()
    rows = []
    for candidate, report in study.candidates:
        rmse = next(iter(report.parts.values())).rmse
        cells = [
            figure_text(name, getattr(report.parts.get(part), name, None), rmse) for part, name, _ in columns
        ]
        found = map_columns(report.maps, report.maps.figures[0]) if report.maps else {}
        rows.append(
            (candidate.label, cells + [map_text(report, title, found.get(title)) for title in map_titles])
        )
    galleries = [{fruit.key: fruit for fruit in maps.gallery} for _, maps in mapped]
    shared = [key for key in galleries[0] if all(key in one for one in galleries)] if galleries else []
    return {
        "header": header + [("heat map", map_titles)] * bool(map_titles),
        "rows": rows,
        "plots": [plot for plot in plots if not plot.name.startswith("candidate")],
        "answer_plots": [plot for plot in plots if plot.name.startswith("candidate")],
        "fruit": [galleries[0][key] for key in shared],
        "maps": [
            (
                candidate.label,
                MAP_NAMES[maps.figures[0].kind],
                reverse("api:model-report", args=[candidate.model.ref]),
                [gallery[key] for key in shared],
            )
            for (candidate, maps), gallery in zip(mapped, galleries, strict=True)
        ],
    }
