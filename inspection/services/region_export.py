"""A dataset's regions for its archive: a table, a mask for each, and the files that they came from."""

from collections.abc import Iterator
from pathlib import Path

from datasets.fruit import Fruit
from datasets.pictures import mask_png
from inspection.models import Dataset, Region, RegionEdit
from inspection.services.exports import Sheet
from inspection.services.file_sets import files_for_download

_BOX = ("top", "left", "height", "width")


def region_png(region: Region) -> bytes:
    """The size of its box, white on the region."""
    area = region.area()
    return mask_png(Fruit(0, area.box, area.mask))


def region_entries(dataset: Dataset) -> Iterator[tuple[str, Path | Sheet | bytes]]:
    regions = Region.objects.current().filter(scan__dataset=dataset)
    if not regions.exists():
        return
    fields = ("pk", "scan", "scan__name", "attribute__name", "value", *(f"box__{side}" for side in _BOX))
    rows = regions.values_list(*fields, "pixels", "file_name", "created_by__username", "created_at")
    headings = ["region", "scan", "scan_name", "attribute", "class", *_BOX, "pixels", "file", "who", "when"]
    yield "regions.csv", (headings, rows.iterator())
    for region in regions.iterator(100):
        yield f"regions/{region.pk}.png", region_png(region)
    for edit in RegionEdit.objects.filter(scan__in=dataset.scans.all(), undone=False).select_related("files"):
        for file in files_for_download(edit.files) if edit.files else ():
            yield f"scans/{edit.scan_id}/regions/{edit.pk}/{file.name}", file.path
