"""A dropped folder: which captures it holds, and adding them all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.contrib.auth.models import User

from datasets.archives import is_zip
from datasets.grouping import CaptureGroup, Grouping, group_captures, served
from datasets.image_series import with_images_settled
from datasets.modality import Modality
from datasets.problems import InputError
from inspection.models import Dataset, Scan
from inspection.services.class_folders import DEFAULT_ATTRIBUTE, labels_in, look_like_classes
from inspection.services.intake import Sent, unpacked
from inspection.services.naming import AUTO, Naming
from inspection.services.scans import add_scan


@dataclass(frozen=True)
class Outcome:
    name: str
    scan: Scan | None = None
    is_new: bool = False
    refusal: str = ""


def plan(
    names: Sequence[str],
    *,
    share_references: bool,
    modality: Modality | None = None,
    name_pattern: str | None = None,
) -> Grouping:
    """From names alone. A zip is listed as one capture, since only unpacking tells what it holds."""
    found = group_captures(
        [name for name in names if not is_zip(name)], modality=modality, name_pattern=name_pattern
    )
    captures = [served(one, found.references) if share_references else one for one in found.captures]
    zips = [CaptureGroup(name, (name,)) for name in names if is_zip(name)]
    return replace(found, captures=captures + zips)


def add_batch(
    *,
    dataset: Dataset,
    sent: Sent,
    naming: Naming,
    share_references: bool,
    user: User,
    folder_attribute: str | None = None,
) -> list[Outcome]:
    """One bad capture stops no other. References in `sent` serve the captures that have none. Photos'
    folders are values of `folder_attribute`; with None, of "class" if they look like classes."""
    pattern = dataset.scan_settings.get("name_pattern")
    with unpacked(sent) as opened:
        by_name = {file.name: file for file in opened.files}
        grouping = plan(
            list(by_name), share_references=share_references, modality=sent.modality, name_pattern=pattern
        )
        captures = with_images_settled(grouping, by_name, sent.modality).captures
        labels = labels_in(captures, pattern)
        if folder_attribute is None:
            folder_attribute = DEFAULT_ATTRIBUTE if look_like_classes(labels.values()) else ""
        if len(by_name) < len(opened.files) or not captures:
            opened.capture()  # names the cause, or finds the one capture that names alone did not
            captures = [CaptureGroup(opened.files[0].name, tuple(by_name))]
        if len(captures) > 1 and naming.samples not in ([], [AUTO]):
            raise InputError("several_captures", f"These are {len(captures)} scans, and codes are for one.")
        outcomes = []
        for capture in captures:
            files = [by_name[name] for name in capture.files]
            one = (
                Sent(files, modality=sent.modality)
                if capture.has_references
                else replace(opened, files=files)
            )
            try:
                if capture.problem and capture.problem.code == "ambiguous_files":
                    raise capture.problem
                labelled = folder_attribute if capture.name in labels else ""
                scan, is_new = add_scan(
                    dataset=dataset, sent=one, naming=naming, folder_attribute=labelled, user=user
                )
                outcomes.append(Outcome(capture.name, scan, is_new))
            except InputError as error:
                outcomes.append(Outcome(capture.name, refusal=error.detail))
    return outcomes
