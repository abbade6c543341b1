"""The captures in a prediction's request: one, or one fruit's several views."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from datasets.captures import Capture, assemble_capture
from datasets.files import NamedFile
from datasets.fruit_views import MOST_VIEWS, views_of_one_fruit
from datasets.image_sets import is_image
from datasets.modality import Modality
from datasets.problems import InputError
from inspection.models import Model, Prediction
from inspection.services.batches import plan
from inspection.services.file_sets import FilesByRole, capture_of, files_of, roles_of
from inspection.services.intake import Sent

View = tuple[str, Capture]
Photos = Mapping[Modality, Sequence[NamedFile]]


def sent_views(model: Model, sent: Sent, photos: Photos, names: Sequence[str]) -> list[View]:
    """`photos` came in the fields of their modalities, which says that they are one fruit's."""
    pattern = model.manifest["scan_settings"].get("name_pattern")
    captures = _captures(model, sent, pattern) if sent.files or not any(photos.values()) else []
    for modality, files in photos.items():
        captures += [assemble_capture([file], modality=modality) for file in files]
    if names and any(photos.values()) and all(len(files) in (0, len(names)) for files in photos.values()):
        names = [*names] * (len(captures) // len(names))
    most = MOST_VIEWS if any(photos.values()) else model.manifest.get("most_views", 1)
    return views_of_one_fruit(captures, pattern, given=names, most_unnamed=most)


def _captures(model: Model, sent: Sent, pattern: str | None) -> list[Capture]:
    pictures = [file for file in sent.files if is_image(file.name)]
    if pictures and model.manifest["accepts"]["modality"] != "cube":
        return [assemble_capture([file], modality=sent.modality) for file in pictures]
    try:
        return [sent.capture()]
    except InputError as error:
        if error.code != "several_captures":
            raise
        by_name = {file.name: file for file in sent.files}
        groups = plan(list(by_name), share_references=True, modality=sent.modality, name_pattern=pattern)
        if len(groups.captures) < 2:
            raise
    order = list(by_name)
    return [
        replace(sent, files=[by_name[name] for name in group.files]).capture()
        for group in sorted(groups.captures, key=lambda group: order.index(group.files[0]))
    ]


def as_stored(views: Sequence[View]) -> tuple[list[dict[str, Any]], FilesByRole]:
    """What `Prediction.captures` and `Prediction.files` hold."""
    listed = [{"name": capture.name, "view": view, "modality": capture.modality} for view, capture in views]
    files = {
        _prefix(index) + role: group
        for index, (_, capture) in enumerate(views)
        for role, group in roles_of(capture).items()
    }
    return listed, files


def kept_views(prediction: Prediction, files: FilesByRole | None = None) -> list[View]:
    """`files` spares a query where they were read already."""
    assert prediction.files is not None
    files, views = files or files_of(prediction.files), []
    listed = prediction.captures or [{"name": prediction.input_name, "view": "", "modality": None}]
    for index, one in enumerate(listed):
        prefix = _prefix(index)
        own = {role.removeprefix(prefix): group for role, group in files.items() if role.startswith(prefix)}
        views.append((one["view"], capture_of(one["name"], own, one["modality"])))
    return views


def _prefix(index: int) -> str:
    return f"{index}." if index else ""
