"""Which methods can learn each of a dataset's attributes, so that a form need offer no other."""

from collections.abc import Sequence

from inspection.models import Attribute, Dataset, Label
from inspection.services.remembered import remembered
from inspection.services.truth import coded_values
from mlmodels.registry import METHODS, Method


def targets_by_method(dataset: Dataset, attributes: Sequence[Attribute]) -> dict[str, list[str]]:
    """For each method that can read the dataset's fruit, the names of the attributes that it could learn."""
    modalities, has_rows = remembered(dataset.pk, "inputs", lambda: _inputs(dataset))
    marked = {one for one in attributes if one.regions.current().exists()}
    only_marked = {one for one in marked if not Label.objects.filter(attribute=one).current().exists()}
    # Training asks whether a few whole numbers are classes.
    unsure = [one for one in attributes if not one.kind_confirmed]
    undecided = remembered(dataset.pk, ("coded", unsure), lambda: set(filter(coded_values, unsure)))

    def reads(method: Method) -> bool:
        if method.takes == "spectra":
            return has_rows or "cube" in modalities or not modalities
        return bool(modalities.intersection(method.modalities))

    def learns(method: Method, attribute: Attribute) -> bool:
        if attribute.kind not in method.targets and attribute not in undecided:
            return False
        if method.takes == "pixels":
            return attribute in marked
        return attribute not in only_marked or "learn_from" in method.options.model_fields

    return {
        method.name: [one.name for one in attributes if learns(method, one)]
        for method in METHODS.values()
        if reads(method)
    }


def _inputs(dataset: Dataset) -> tuple[set[str], bool]:
    modalities = set(dataset.scans.order_by().values_list("modality", flat=True).distinct())
    return modalities, dataset.observations.current().filter(scan=None).exists()
