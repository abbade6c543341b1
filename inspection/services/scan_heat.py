"""Which models can show a heat map on a scan, and the prediction that holds one."""

from collections.abc import Iterator
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Case, When

from datasets.fruit import Box
from inspection.access import visible_models
from inspection.models import Model, Prediction, Scan
from inspection.models.job import UNFINISHED

_MOST_MODELS = 200


def models_for(scan: Scan, user: User) -> list[Model]:
    """Those of its own dataset first. A model on views takes photos and X-rays alike."""
    finished = visible_models(user).filter(bundle__isnull=False).defer("manifest", "options")
    cubes = {"manifest__accepts__modality": "cube"}
    fitting = finished.filter(**cubes) if scan.modality == "cube" else finished.exclude(**cubes)
    is_foreign = Case(When(name__dataset=scan.dataset, then=0), default=1)
    return list(fitting.order_by(is_foreign, "name__name", "-version")[:_MOST_MODELS])


def prediction_for(scan: Scan, model: Model) -> Prediction | None:
    """One that is under way, or that drew maps of the scan as it is now read."""
    own = scan.predictions.filter(
        model=model, created_at__gte=scan.job.finished_at or scan.created_at
    ).exclude(explain="none")
    return own.filter(job__status__in=[*UNFINISHED, "done"]).select_related("job").first()


def maps_of(prediction: Prediction, scan: Scan) -> Iterator[tuple[Box, dict[str, Any]]]:
    """A model on views also drew maps of the fruit's other scans, which must not be laid over this one."""
    for result in (prediction.answer or {}).get("results", ()):
        heatmaps = result["heatmaps"]
        if len(heatmaps) == 1:
            yield Box(**result["box"]), heatmaps[0]
        elif len(own := _drawn_on(scan, heatmaps)) == 1:
            yield Box(**own[0]["box"]), own[0]


def _drawn_on(scan: Scan, heatmaps: list[dict[str, Any]]) -> list[dict[str, Any]]:
    places = [
        (scan.modality, view, box) for view, box in scan.observations.current().values_list("view", "box")
    ]
    return [one for one in heatmaps if (one["modality"], one["view"] or "", one["box"]) in places]
