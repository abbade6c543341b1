"""A whole dataset as one zip that needs no Brixel to read: the originals, and plain tables of the rest."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from inspection.models import Dataset, Edit, FileSet, Label, Observation
from inspection.services import exports
from inspection.services.exports import Sheet
from inspection.services.file_sets import files_of
from inspection.services.region_export import region_entries
from inspection.services.visibility import attributes_of, samples_of


def archive_entries(dataset: Dataset) -> Iterator[tuple[str, Path | Sheet | bytes]]:
    """Each entry's name, and the file, table or bytes that it holds."""
    observations = Observation.objects.current().filter(dataset=dataset).order_by("pk")
    labels = Label.objects.filter(attribute__dataset=dataset)
    yield "dataset.json", json.dumps(_description(dataset), indent=2, ensure_ascii=False).encode()
    yield "samples.csv", exports.samples_sheet(dataset, samples_of(dataset).order_by("pk"))
    yield "labels.csv", exports.labels_sheet(dataset, labels.current())
    named = observations.spectra_of(dataset)
    for number, band_set in enumerate(exports.band_sets_of(named), 1):
        name = "spectra.csv" if number == 1 else f"spectra-{number}.csv"
        yield name, exports.spectra_sheet(named.filter(band_set=band_set))

    yield "scans.csv", exports.scans_sheet(dataset.scans.all())
    yield "observations.csv", exports.observations_sheet(observations)
    yield (
        "history.csv",
        (
            ["when", "who", "sample", "attribute", "view", "timepoint", "judge", "change", "import"],
            _history(dataset),
        ),
    )
    yield (
        "splits.csv",
        (
            ["split", "sample", "side"],
            dataset.splits.filter(sides__isnull=False, sides__sample__deletion=None)
            .values_list("name", "sides__sample__code", "sides__side")
            .iterator(),
        ),
    )
    for observation in observations.filter(mask__isnull=False).only("position", "box", "mask").iterator():
        yield f"masks/{observation.pk}.png", _png(observation)
    yield from region_entries(dataset)
    for folder, rows in (
        ("scans", dataset.scans),
        ("references", dataset.references),
        ("imports", dataset.imports.filter(applied=True)),
    ):
        for row in rows.select_related("files"):
            yield from _originals(f"{folder}/{row.pk}", row.files)


def _description(dataset: Dataset) -> dict[str, object]:
    return {
        "name": dataset.name,
        "description": dataset.description,
        "scan_settings": dataset.scan_settings,
        "attributes": list(attributes_of(dataset).values("name", "kind", "unit", "factor")),
        "splits": list(dataset.splits.values("name", "rule")),
    }


def _history(dataset: Dataset) -> Iterator[list[object]]:
    common = ("created_at", "created_by__username", "sample__code", "attribute__name")
    labels = Label.objects.filter(attribute__dataset=dataset).in_force().order_by("pk")
    for *row, readings, source in labels.values_list(
        *common, "view", "timepoint", "judge", "readings", "source"
    ).iterator():
        yield [*row, "; ".join(map(str, readings)) or "cleared", source]
    edits = Edit.objects.filter(sample__dataset=dataset) | Edit.objects.filter(attribute__dataset=dataset)
    for *row, what, old, new in edits.order_by("pk").values_list(*common, "what", "old", "new"):
        yield [*row, "", "", "", f"{what}: {old} → {new}", None]


def _png(observation: Observation) -> bytes:
    picture = io.BytesIO()
    Image.fromarray(observation.fruit().mask).save(picture, "PNG")
    return picture.getvalue()


def _originals(folder: str, file_set: FileSet) -> Iterator[tuple[str, Path]]:
    """References get folders of their own, since they may be named like the scan."""
    for role, files in files_of(file_set).items():
        inner = f"{role}/" if re.search("white|dark", role) else ""
        for file in files:
            yield f"{folder}/{inner}{file.name}", file.path
