from django import template

from inspection.models import Model
from inspection.pages.report import Shown, main_figure
from mlmodels.metrics import Metrics

register = template.Library()


@register.simple_tag
def stated_figures(model: Model) -> list[tuple[str, int, Shown | None]]:
    """For a model with no report: each part's name, number of fruit and main figure."""
    metrics = Metrics.model_validate(model.manifest["metrics"])
    parts = {"test": metrics.test, "validation": metrics.validation}
    return [(part, figures.samples, main_figure(figures, part)) for part, figures in parts.items() if figures]
