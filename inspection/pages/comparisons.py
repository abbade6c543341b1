"""A comparison's progress, and then its ranking."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from inspection.access import one_of, user_of
from inspection.pages.helpers import dataset_page
from inspection.pages.report import main_figure, shown
from inspection.pages.study import study_context
from inspection.services.comparisons import Candidate, candidates_of, visible_comparisons
from inspection.services.reports import StoredPlots
from inspection.services.splits import describe, rule_of
from inspection.services.study import Study
from mlmodels.metrics import Metrics
from mlmodels.report_tables import figure_text


def comparison_page(request: HttpRequest, pk: int) -> HttpResponse:
    comparison = one_of(visible_comparisons(user_of(request)), pk)
    training_set, candidates = comparison.training_set, candidates_of(comparison)
    assert training_set.split is not None
    return dataset_page(
        request,
        training_set.dataset,
        "models",
        "models/comparison.html",
        comparison=comparison,
        training_set=training_set,
        split=describe(rule_of(training_set.split)),
        rows=[_row(candidate, (comparison.ranking or {}).get("figure")) for candidate in candidates],
        awaited=next((one for one in candidates if not one.model.job.finished), None),
        study=comparison.report_id and study_context(Study.of(comparison), StoredPlots(comparison).plots),
        files=f"{reverse('api:comparison', args=[pk])}report/",
    )


def _row(candidate: Candidate, ranked_by: str | None) -> dict[str, Any]:
    validation = Metrics.model_validate(candidate.model.manifest.get("metrics", {})).validation
    row: dict[str, Any] = {"candidate": candidate, "score": main_figure(validation, "validation")}
    if validation and ranked_by == "pixel_accuracy":
        row["score"] = shown(validation, ranked_by, "Pixel accuracy")
    if validation and (standing := candidate.standing):
        figure = "rmse" if validation.accuracy is None else "accuracy"
        gaps = (standing.behind, *standing.behind_interval)
        row["behind"], row["low"], row["high"] = (figure_text(figure, gap, validation.rmse) for gap in gaps)
    return row
