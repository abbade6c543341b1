"""Simulated studies, put into a running server through its API."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from benchmarks.server import Server
from datasets.simulator import Tray, simulate_tray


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
