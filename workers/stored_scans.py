"""Asks a model about a scan that is already stored, with the fruit that were found or drawn in it."""

from datasets.views import view_key
from inspection.models import Observation, Scan
from inspection.services.pixels import open_calibrated
from mlmodels.model import Model
from mlmodels.prediction import Prediction


def predict_stored(
    model: Model, scan: Scan, explain: str | None, *, wavelengths: bool = False
) -> tuple[Prediction, list[str | None]]:
    """With each result's code. A model on views gets all the photos of that fruit at that timepoint."""
    assert scan.calibration is not None
    seen = list(scan.observations.current().select_related("sample").order_by("position"))
    codes = [one.sample.code if one.sample else None for one in seen]
    if len(views := _other_views_too(model, seen)) > 1:
        opened = [(one.view, open_calibrated(one.calibration)) for one in views if one.calibration]
        return model.predict_views(opened, explain=explain, fruit=[one.fruit() for one in views]), codes
    fruit = [one.fruit() for one in seen]
    return model.predict(
        open_calibrated(scan.calibration), explain=explain, fruit=fruit, wavelengths=wavelengths
    ), codes


def _other_views_too(model: Model, seen: list[Observation]) -> list[Observation]:
    if model.method.takes != "views" or len(seen) != 1 or (sample := seen[0].sample) is None:
        return []
    same = sample.observations.current().filter(
        timepoint=seen[0].timepoint, scan__modality__in=model.method.modalities
    )
    if model.options.views == "apart":
        same = same.filter(view=seen[0].view)
    return sorted(same.select_related("calibration__scan").order_by("pk"), key=lambda one: view_key(one.view))
