"""The method that a target gets unless someone chooses another."""

from inspection.models import Attribute
from inspection.services.attributes import classes_of
from mlmodels.sound_class import sound_class


def default_method(target: Attribute | None) -> str:
    if not target or target.kind != "class" or not target.dataset.scans.filter(modality="cube").exists():
        return "auto"
    return "evidence" if sound_class(target.name, classes_of(target), None) else "auto"
