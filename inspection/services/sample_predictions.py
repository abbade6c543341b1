"""What models have said of one sample."""

from typing import Any

from inspection.models import Prediction, Sample
from inspection.services.predictions import answer_of

_MOST = 30
_TABLES_SEARCHED = 200  # answers are not indexed by code, so only the latest uploads are looked through


def predictions_of(sample: Sample) -> list[tuple[Prediction, dict[str, Any]]]:
    """Each result, newest first: for its fruit in stored scans, and for table rows with its code."""
    answered = Prediction.objects.filter(model__name__dataset=sample.dataset_id, answer__isnull=False)
    outlines = list(
        sample.observations.filter(scan__isnull=False, discarded=False).values_list("scan", "box")
    )
    uploads = list(answered.filter(scan__isnull=True).values_list("pk", flat=True)[:_TABLES_SEARCHED])
    answered = answered.select_related("model__name", "model__training_set")
    of_scans = answered.filter(scan__in={scan for scan, _ in outlines})[:_MOST]
    found = [
        (prediction, result)
        for prediction in of_scans
        for result in answer_of(prediction, str)["results"]
        if (prediction.scan_id, result["box"]) in outlines  # by outline, since codes can be corrected
    ]
    found += [
        (prediction, result)
        for prediction in answered.filter(pk__in=uploads).iterator(10)
        for result in answer_of(prediction, str)["results"]
        if result.get("sample") == sample.code
    ]
    return sorted(found, key=lambda pair: -pair[0].pk)[:_MOST]
