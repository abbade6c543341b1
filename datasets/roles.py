"""Which file sets are scans, and which of the others are a scan's references, going by their names."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from datasets.file_sets import FileSet, Role, file_sets, photo_sets, reference_role
from datasets.modality import Modality
from datasets.problems import InputError

Reference = tuple[Role, str, FileSet]  # with the name of the scan that it says it belongs to


def scan_sets(names: Sequence[str], modality: Modality | None, *, are_cubes: bool) -> list[FileSet]:
    if modality in ("rgb", "xray"):
        return photo_sets(names)
    cubes = file_sets(names, are_cubes=are_cubes)
    return cubes if modality else [*cubes, *photo_sets(names, cubes)]


def scans_and_references(found: list[FileSet]) -> tuple[list[list[FileSet]], list[Reference]]:
    """Each scan is listed in its versions: raw first, then as the camera's software corrected it."""
    stems = {one.name.name.lower() for one in found}
    scans: list[list[FileSet]] = []
    raw: dict[PurePosixPath, list[FileSet]] = {}
    references: list[Reference] = []
    for one in sorted(found, key=lambda one: one.is_corrected):
        role, owner = reference_role(one.name.name, stems)
        if role != "scan" and not one.is_photo:
            references.append((role, owner, one))
        elif one.is_corrected and one.name in raw:
            raw[one.name].append(one)
        else:
            raw[one.name] = [one]
            scans.append(raw[one.name])
    return scans, references


def best_version(versions: list[FileSet], *, has_white: bool) -> FileSet:
    return min(versions, key=lambda one: (one.problem is not None, one.is_corrected == has_white))


def one_reference(role: Role, scan: FileSet, references: list[Reference]) -> FileSet | None:
    """The one that names the scan, else the one in its folder. An incomplete one becomes a failed check."""
    stems = (scan.name.name.lower(), scan.path.name.lower())
    ranks = {
        one: (owner in stems, one.path.parent == scan.path.parent)
        for kind, owner, one in references
        if kind == role
    }
    best = [one for one, rank in ranks.items() if rank == max(ranks.values())]
    if len(best) > 1:
        raise several_references(role, best)
    return best[0] if best else None


def several_references(role: Role, found: list[FileSet]) -> InputError:
    return InputError(
        "ambiguous_files",
        f"There are several {role.replace('_', ' ')} references ({listed(found)}). Send one.",
    )


def listed(found: list[FileSet]) -> str:
    return ", ".join(one.files[0] for one in found[:5]) + (", ..." if len(found) > 5 else "")
