"""Sorts a folder's file names into requests, for a client that knows no formats."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from datasets.archives import is_zip
from datasets.grouping import CaptureGroup
from datasets.modality import Modality
from datasets.problems import InputError
from inspection.models import Dataset, Model
from inspection.services.batches import plan
from inspection.services.class_folders import DEFAULT_ATTRIBUTE, labels_in, look_like_classes
from inspection.services.training import require_finished
from mlmodels.folders import answered_together, views_expected


@dataclass(frozen=True)
class Planned:
    name: str
    files: list[str]
    references: list[str]
    complete: bool  # no reference or view is still to be expected
    problem: InputError | None
    folder_attribute: str | None = None


def plan_uploads(dataset: Dataset, names: Sequence[str], modality: Modality | None) -> list[Planned]:
    pattern = dataset.scan_settings.get("name_pattern")
    groups = plan(names, share_references=True, modality=modality, name_pattern=pattern).captures
    attribute = DEFAULT_ATTRIBUTE if look_like_classes(labels_in(groups, pattern).values()) else None
    in_scene = bool(dataset.scan_settings.get("white_panel"))
    return [
        replace(
            _planned(one, needs_references=not in_scene),
            folder_attribute=attribute if one.is_one_image else None,
        )
        for one in groups
    ]


def plan_predictions(model: Model, names: Sequence[str], modality: Modality | None) -> list[Planned]:
    """One fruit's views go in one request."""
    require_finished(model)
    settings, accepts = model.manifest["scan_settings"], model.manifest["accepts"]
    pattern, takes_photos = settings.get("name_pattern"), accepts["modality"] != "cube"
    modality = modality or ("rgb" if takes_photos else None)  # each picture is a capture
    groups = plan(names, share_references=True, modality=modality, name_pattern=pattern).captures
    if not takes_photos:  # pictures that lie among cubes are previews
        groups = [one for one in groups if not one.is_plain_photo] or groups
    needs_references = accepts["units"] != "counts" and not settings.get("white_panel")
    planned = [_planned(one, needs_references=needs_references) for one in groups]
    return [
        _together([planned[index] for index in fruit], views_expected(model.manifest))
        for fruit in answered_together(
            [(one.name, PurePosixPath(one.scan[0])) for one in groups], model.manifest, all_there=False
        )
    ]


def _planned(group: CaptureGroup, *, needs_references: bool) -> Planned:
    is_whole = not needs_references or group.is_one_image or is_zip(group.name)
    complete = is_whole or {"white", "dark"} <= group.references.keys()
    return Planned(group.name, list(group.scan), list(group.reference_files), complete, group.problem)


def _together(views: Sequence[Planned], most: int) -> Planned:
    return Planned(
        views[0].name,
        [name for one in views for name in one.files],
        list(dict.fromkeys(name for one in views for name in one.references)),
        len(views) >= most and all(one.complete for one in views),
        next((one.problem for one in views if one.problem), None),
    )
