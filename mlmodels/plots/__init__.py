"""A report's plots. Each is defined once, in Vega-Lite, and one SVG serves both the page and a paper."""

from mlmodels.plots import answers, maps, regions, searches, spectra
from mlmodels.plots.candidates import candidate_plots
from mlmodels.plots.ranking import ranking_plot
from mlmodels.plots.style import Plot
from mlmodels.report import Report

__all__ = ["Plot", "candidate_plots", "plots_of", "ranking_plot"]


def plots_of(report: Report) -> list[Plot]:
    return [
        *answers.plots(report),
        *maps.plots(report),
        *regions.plots(report),
        *spectra.plots(report),
        *searches.plots(report),
    ]
