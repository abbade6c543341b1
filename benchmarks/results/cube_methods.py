"""One comparison of five methods on 500 simulated fruit, through the HTTP API, split 1:1 as in the study.

The best on validation is then trained twice more, each time with another split and other starting weights.
"""

import csv
import tempfile
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.harness import judge
from benchmarks.server import Server, running_server
from datasets.simulator import Tray, simulate_tray

METHODS = ("cnn1d", "cnn2d", "cbam", "sstn", "evidence")
TRAY_SEEDS, FRUIT = range(3100, 3163), 500
_TASK = {"dataset": "berries", "target": "defect"}


def main() -> None:
    with running_server() as server:
        compare_on(server)


def compare_on(server: Server) -> None:
    _upload(server)
    comparison = server.post("comparisons/", **_TASK, candidates=METHODS, split=_split(0))
    print(f"Simulated, {FRUIT} fruit. {comparison['verdict']}")
    for candidate in comparison["candidates"]:
        _print_row(candidate["method"], server.get(f"{candidate['model']['url']}report/"))
    print(f"  plots: {', '.join(plot['name'] for plot in comparison['plots'])}")
    best = comparison["candidates"][0]
    models = [best["model"]] + [
        server.post(
            "models/", **_TASK, name="best", method=best["method"], options={"seed": seed}, split=_split(seed)
        )
        for seed in (1, 2)
    ]
    found = [model["metrics"]["test"]["accuracy"] for model in models]
    by_seed = ", ".join(f"{one:.1%}" for one in found)
    judge(
        f"  {best['method']} on test fruit: {fmean(found):.1%} (by seed {by_seed})",
        "98%",
        fmean(found) >= 0.98,
    )


def _split(seed: int) -> dict[str, float]:
    # The tested model is fitted on all other fruit however many folds there are, so one will do.
    return {"test_fraction": 0.5, "validation_fraction": 0.125, "seed": seed}


def _print_row(method: str, report: Any) -> None:
    figures, maps = report["metrics"], report["maps"]
    test = ", ".join(
        f"{name} {figures['test'][name]:.1%}" for name in ("accuracy", "precision", "recall", "f1")
    )
    print(
        f"  {method}, {report['fit_seconds']:.0f} s: "
        f"validation {figures['validation']['accuracy']:.1%}; test {test}"
    )
    for one in maps["figures"]:
        print(
            f"    {one['kind']}: peak inside {one['peak_inside']:.0%}, IoU {one['iou']:.2f} "
            f"({maps['with_regions']} fruit); score left {one['deletion']['area']:.0%}, "
            f"by a random map {maps['random']['area']:.0%}; sound fruit calm {one['calm']:.0%}"
        )


def _upload(server: Server) -> None:
    """The true defects go up as regions, which only measure the maps: these methods learn from labels."""
    server.post("datasets/", name="berries")
    labels = []
    for seed in TRAY_SEEDS:
        tray = simulate_tray(seed, empty_cups=range(FRUIT - len(labels) + 1, 9))
        own = [(f"T{seed}-{fruit.position}", fruit.label) for fruit in tray.fruit]
        with tempfile.TemporaryDirectory() as folder:
            files, codes = tray.write(folder, f"tray-{seed}"), ",".join(code for code, _ in own)
            scan = server.post("datasets/berries/scans/", files, samples=codes)
            _mark_defects(server, scan["url"], tray, Path(folder) / "mask.png")
        labels += own
    with tempfile.TemporaryDirectory() as folder:
        with (sheet := Path(folder) / "labels.csv").open("w", newline="") as opened:
            csv.writer(opened).writerows([("sample", "defect"), *labels])
        server.post("datasets/berries/labels/", [sheet])


def _mark_defects(server: Server, scan_url: str, tray: Tray, path: Path) -> None:
    """Only local ones. Frost covers all the flesh, so any map would hit it."""
    mask = np.zeros(tray.raw.shape[::2], np.uint8)
    for fruit in tray.fruit:
        mask[fruit.box.rows, fruit.box.columns][fruit.defect_mask] = {"bruised": 1, "infected": 2}.get(
            fruit.label, 0
        )
    Image.fromarray(mask).save(path)
    scan = scan_url.rstrip("/").rpartition("/")[2]
    classes = '{"1": "bruised", "2": "infected"}'
    server.post(f"datasets/berries/scans/{scan}/regions/", [path], attribute="defect", classes=classes)
