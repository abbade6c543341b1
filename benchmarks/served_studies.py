"""Simulated studies, put into a running server through its API."""

import csv
import json
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.server import Server
from datasets.simulator import CLASSES, Tray, simulate_tray
from datasets.simulator.citrus import CITRUS_PATTERN, write_citrus

MASK_CLASSES = json.dumps(dict(enumerate(CLASSES, 1)))


def write_sheet(path: Path, rows: Iterable[Sequence[object]]) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def small_tray(seed: int) -> Tray:
    """Eight fruit in 15 MB, as in the demo."""
    return simulate_tray(seed, rows=2, columns=4, height=200, width=400, bands=96)


def add_trays(server: Server, dataset: str, trays: Iterable[Tray], folder: Path) -> list[tuple[Tray, Any]]:
    """Creates the dataset, with each fruit's `defect` and `Brix`. Gives each tray with its scan."""
    server.post("datasets/", name=dataset)
    rows, added = [("sample", "defect", "Brix")], []
    for number, tray in enumerate(trays):
        labels = [(f"T{number}-{fruit.position}", fruit.label, fruit.brix) for fruit in tray.fruit]
        files, codes = tray.write(folder, f"{dataset}-{number}"), ",".join(row[0] for row in labels)
        added.append((tray, server.post(f"datasets/{dataset}/scans/", files, samples=codes)))
        rows += labels
    server.post(f"datasets/{dataset}/labels/", [write_sheet(folder / f"{dataset}.csv", rows)])
    return added


def with_heat_maps(server: Server, prediction: Any) -> list[Any]:
    """Fetches the pictures, as someone who looks at the answer does, and gives the results."""
    assert prediction.get("status") == "done", prediction
    images = [heatmap["image"] for result in prediction["results"] for heatmap in result["heatmaps"]]
    assert images
    assert all(server.request("GET", image).content.startswith(b"\x89PNG") for image in images)
    return prediction["results"]


def zipped(folder: Path) -> Path:
    with zipfile.ZipFile(path := folder.with_suffix(".zip"), "w") as archive:
        for file in sorted(folder.iterdir()):
            archive.write(file, file.name)
    return path


def write_mask(tray: Tray, path: Path) -> Path:
    """Every fruit's skin and defect, as the values of MASK_CLASSES."""
    mask = np.zeros(tray.raw.shape[::2], np.uint8)
    for fruit in tray.fruit:
        part = mask[fruit.box.rows, fruit.box.columns]
        part[fruit.mask] = CLASSES.index("healthy") + 1
        part[fruit.defect_mask] = CLASSES.index(fruit.label) + 1
    Image.fromarray(mask).save(path)
    return path


def add_batch(server: Server, dataset: str, archive: Path, **fields: object) -> list[Any]:
    """Waits until the last scan is read, since they are read in turn."""
    outcomes = server.post(f"datasets/{dataset}/batches/", [archive], **fields)["results"]
    server.finished(server.get(outcomes[-1]["scan"]))
    return outcomes


def add_citrus(server: Server, dataset: str, count: int, folder: Path) -> None:
    """Creates the dataset, with twelve pictures of each fruit and its `infestation`."""
    server.post("datasets/", name=dataset, scan_settings={"name_pattern": CITRUS_PATTERN})
    write_citrus(folder / dataset, count, seed=1)
    labels = (folder / dataset / "labels.csv").rename(folder / f"{dataset}.csv")
    add_batch(server, dataset, zipped(folder / dataset))
    server.post(f"datasets/{dataset}/labels/", [labels])
