"""Ranks the candidates of a comparison. It runs once each of their own jobs has ended."""

from datasets.problems import InputError
from inspection import store
from inspection.models import Comparison
from inspection.services.comparisons import candidates_of
from inspection.services.reports import StoredReport
from mlmodels.comparison import rank
from mlmodels.plots import candidate_plots, ranking_plot
from workers.bundles import go_live_if_first
from workers.reports import write_plots
from workers.running_job import RunningJob


def run(job: RunningJob) -> None:
    row = Comparison.objects.get(job=job.row)
    job.progress(0, "Ranking the candidates")
    candidates = candidates_of(row)
    trained = [candidate for candidate in candidates if candidate.model.report_id]
    if not trained:
        causes = dict.fromkeys(candidate.model.job.error_detail for candidate in candidates)
        raise InputError("no_result", " ".join(["No candidate finished training.", *filter(None, causes)]))
    reports = [StoredReport(candidate.model).whole() for candidate in trained]
    labels = [candidate.label for candidate in trained]
    ranking = rank(reports, labels)
    with store.scratch_folder() as folder:
        plots = [ranking_plot(ranking, labels, reports[0].target), *candidate_plots(reports, labels)]
        written = write_plots(plots, folder, {})
        for standing in ranking.standings:
            standing.index = candidates.index(trained[standing.index])
        with job.finishing():
            row.ranking, row.report = ranking.model_dump(mode="json"), store.keep(written)
            row.save(update_fields=["ranking", "report"])
            go_live_if_first(candidates[ranking.standings[0].index].model)
