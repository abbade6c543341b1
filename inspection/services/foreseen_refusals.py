"""What a worker would refuse is refused in the request, so that no failed version is left behind."""

from collections.abc import Mapping

from django.db.models import Count

from inspection.models import BandSet, TrainingSet
from inspection.services import truth
from inspection.services.learners import Learner
from inspection.services.splits import attributes_named_by, rule_of
from inspection.services.training_sets import observations_of
from mlmodels.accepts import Accepts, within_range


def require_test_values(training_set: TrainingSet) -> None:
    split = training_set.split
    assert split is not None
    spelt, rule = attributes_named_by(split), rule_of(split)  # refuses a misspelt attribute
    if not rule.attribute or not rule.test_values or split.sides.exists():
        return
    observations = observations_of(training_set)
    if attribute := next((one for one, name in spelt.items() if name == rule.attribute), None):
        known = set(as_text(truth.labels_for(observations, attribute)).values())
    else:
        known = set(observations.values_list(rule.attribute, flat=True)) - {""}
    rule.tested_among(known)


def as_text(values: Mapping[int, str | float]) -> dict[int, str]:
    """An attribute's values as a split's rule names them."""
    return {pk: value if isinstance(value, str) else f"{value:.12g}" for pk, value in values.items()}


def require_bands_in_range(training_set: TrainingSet, learner: Learner) -> None:
    """Judged on the commonest bands, as training does."""
    if all(getattr(learner.options, end, None) is None for end in ("low_nm", "high_nm")):
        return
    counts = observations_of(training_set).values("band_set").annotate(uses=Count("pk"))
    bands = BandSet.objects.get(pk=counts.order_by("-uses")[0]["band_set"])
    within_range(Accepts(bands=bands.count, wavelengths_nm=bands.wavelengths_nm, units=None), learner.options)
