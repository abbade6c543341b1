"""How well fruit are found, and how much memory a 2 GB scan takes."""

import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np

from benchmarks.harness import judge
from benchmarks.long_scan import write_belt
from datasets.checks import survey
from datasets.fruit import overlap
from datasets.local_captures import find_captures
from datasets.pictures import numbered_overlay
from datasets.scans import open_scan
from datasets.segmentation import find_fruit
from datasets.simulator import simulate_tray
from tests.real_data import REAL_DATA

SEEDS = range(92_000, 92_048)
LAYOUTS = ((4, 2, 160), (3, 3, 80), (2, 5, 120), (4, 4, 50))  # rows, columns, and a cup's side in pixels
TRAYS_IN_A_LONG_SCAN = (5, 20)  # 0.5 and 2.1 GB


def simulated_trays(folder: Path, *, touching: bool) -> None:
    overlaps, miscounted = [], 0
    for seed in SEEDS:
        rows, columns, cup = LAYOUTS[seed % len(LAYOUTS)]
        tray = simulate_tray(
            seed,
            rows=rows,
            columns=columns,
            height=rows * cup,
            width=columns * cup,
            bands=64,
            touching=touching,
        )
        found = find_fruit(open_scan(find_captures(tray.write(folder, "tray")[:1])[0]))
        miscounted += len(found) != len(tray.fruit)
        by_position = {fruit.position: fruit for fruit in found}
        overlaps += [
            overlap(by_position[one.position], one) if one.position in by_position else 0
            for one in tray.fruit
        ]
    judge(
        f"Simulated trays, fruit {'touching' if touching else 'apart'}: {len(overlaps)} fruit, "
        f"{miscounted} trays miscounted, mean IoU {np.mean(overlaps):.3f}, "
        f"least {min(overlaps):.3f}",
        "0.9",
        min(overlaps) >= 0.9 and not miscounted,
    )


def real_cubes() -> None:
    for name in ("wheat-kernels", "corn-kernel-raw", "persimmon", "salami"):
        counts = [
            len(find_fruit(open_scan(capture))) for capture in find_captures([REAL_DATA / "cubes" / name])
        ]
        judge(f"{name}: one fruit in {counts.count(1)} of {len(counts)} scans", "all", set(counts) == {1})


def long_scan(header: Path, expected: int) -> None:
    """The steps that an upload takes."""
    tracemalloc.start()
    start = time.process_time()
    scan = open_scan(find_captures([header])[0])
    found = survey(scan)
    numbered_overlay(scan, found.fruit)
    seconds, (_, peak) = time.process_time() - start, tracemalloc.get_traced_memory()
    tracemalloc.stop()
    data = header.with_suffix(".raw")
    judge(
        f"A simulated {header.stem.upper()} scan of {data.stat().st_size / 1e9:.1f} GB: {len(found.fruit)} "
        f"of {expected} fruit, {seconds:.1f} s of CPU, {peak / 1e6:.0f} MB allocated",
        "under 500",
        peak < 500e6 and len(found.fruit) == expected,
    )
    data.unlink()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        simulated_trays(Path(folder), touching=False)
        simulated_trays(Path(folder), touching=True)
        for interleave in ("bil", "bip", "bsq"):
            for repeats in TRAYS_IN_A_LONG_SCAN:
                long_scan(write_belt(Path(folder), repeats, interleave)[0], repeats * 8)
    if REAL_DATA.is_dir():
        real_cubes()
