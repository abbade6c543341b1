"""Photos of one name in two class folders, such as good/1.jpg and bad/1.jpg, show two fruit."""

from dataclasses import replace

from inspection.models import Scan
from inspection.models.sample import CODE_LENGTH
from inspection.services.naming import Codes, naming_of
from inspection.services.samples import sample_coded

_COMPARED = 200


def told_apart(scan: Scan, codes: Codes) -> Codes:
    """The later one gets its class before its code: 1, then bad_1. A code that a person typed stays."""
    if scan.modality == "cube" or len(codes.by_position) != 1 or naming_of(scan).samples:
        return codes
    ((position, code),) = codes.by_position.items()
    if not (classes := _classes(scan)) or not (sample := sample_coded(scan.dataset, code)):
        return codes
    others = scan.dataset.scans.filter(observations__sample=sample, observations__retired=False)
    if not any(
        codes.guessed or _number_their_own_fruit(scan, other)
        for other in others.exclude(pk=scan.pk).exclude(modality="cube")
        if _classes(other)
        and _folder(other) != _folder(scan)
        and (codes.guessed or _classes(other) != classes)
    ):
        return codes
    longer = "_".join([*classes, code])[-CODE_LENGTH:]
    if codes.guessed and scan.dataset.observations.current().filter(sample__code=longer).exists():
        longer = scan.name.replace("/", "_")[-CODE_LENGTH:]  # train/bad/1 and test/bad/1
    return replace(codes, by_position={position: longer})


def _folder(scan: Scan) -> str:
    return scan.name.rpartition("/")[0]


def _classes(scan: Scan) -> list[str]:
    """The scan's folders that are also its labels."""
    labels = list(naming_of(scan).with_name(scan.dataset, scan.name).attributes.values())
    return [folder for folder in _folder(scan).split("/") if folder in labels]


def _number_their_own_fruit(scan: Scan, other: Scan) -> bool:
    """One fruit may be ripe/7_day5 and unripe/7_day1, but then no file name is in both folders."""
    ours = scan.dataset.scans.filter(name__startswith=f"{_folder(scan)}/").values_list("name", flat=True)
    twins = [f"{_folder(other)}/{name.rpartition('/')[2]}" for name in [scan.name, *ours[:_COMPARED]]]
    return scan.dataset.scans.filter(name__in=twins).exists()
