"""Sorts a folder's file names into requests, for a client that knows no formats."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from datasets.archives import is_zip
from datasets.captures import CaptureGroup
from datasets.file_sets import reference_role
from datasets.fruit_views import by_fruit
from datasets.modality import Modality
from datasets.problems import InputError
from inspection.models import Dataset, Model
from inspection.services.batches import plan
from inspection.services.class_folders import DEFAULT_ATTRIBUTE, labels_in, look_like_classes
from inspection.services.training import require_finished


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
    """One fruit's views, as the name pattern tells them, go in one request."""
    require_finished(model)
    settings, accepts = model.manifest["scan_settings"], model.manifest["accepts"]
    pattern, most = settings.get("name_pattern"), model.manifest.get("most_views", 1)
    groups = plan(names, share_references=True, modality=modality, name_pattern=pattern).captures
    needs_references = accepts["units"] != "counts" and not settings.get("white_panel")
    planned = [_planned(one, needs_references=needs_references) for one in groups]
    if most == 1 or model.options.get("views") == "apart":
        return planned
    return [
        _together([planned[index] for index in fruit], most)
        for fruit in by_fruit([one.name for one in planned], pattern)
    ]


def _planned(group: CaptureGroup, *, needs_references: bool) -> Planned:
    own = {PurePosixPath(group.name).name.lower(), PurePosixPath(group.files[0]).stem.lower()}
    roles = {name: reference_role(PurePosixPath(name).name.split(".")[0], own)[0] for name in group.files[1:]}
    references = [name for name, role in roles.items() if role != "scan"]
    is_whole = not needs_references or group.is_one_image or is_zip(group.name)
    return Planned(
        group.name,
        [name for name in group.files if name not in references],
        references,
        is_whole or {"white", "dark"} <= set(roles.values()),
        group.problem,
    )


def _together(views: Sequence[Planned], most: int) -> Planned:
    return Planned(
        views[0].name,
        [name for one in views for name in one.files],
        list(dict.fromkeys(name for one in views for name in one.references)),
        len(views) >= most and all(one.complete for one in views),
        next((one.problem for one in views if one.problem), None),
    )
