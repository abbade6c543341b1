"""How well fruit are found, and how much memory a 2 GB scan takes."""

import tempfile
import tracemalloc
from pathlib import Path

import numpy as np

from datasets.captures import captures_at
from datasets.checks import survey
from datasets.fruit import overlap
from datasets.pictures import numbered_overlay
from datasets.scans import open_scan
from datasets.segmentation import find_fruit
from datasets.simulator import simulate_tray
from tests.real_data import REAL_DATA

SEEDS = range(5000, 5025)
TRAYS_IN_A_BIG_SCAN = 20


def simulated_trays(folder: Path, *, touching: bool) -> None:
    overlaps, miscounted = [], 0
    for seed in SEEDS:
        tray = simulate_tray(seed, touching=touching)
        found = find_fruit(open_scan(captures_at(tray.write(folder, "tray")[:1])[0]))
        miscounted += len(found) != len(tray.fruit)
        by_position = {fruit.position: fruit for fruit in found}
        overlaps += [
            overlap(by_position[one.position], one) if one.position in by_position else 0
            for one in tray.fruit
        ]
    print(
        f"Simulated trays, fruit {'touching' if touching else 'apart'}: {len(overlaps)} fruit, "
        f"{miscounted} trays miscounted, mean IoU {np.mean(overlaps):.3f}, "
        f"least {min(overlaps):.3f} (target 0.9)"
    )


def real_cubes() -> None:
    for name in ("wheat-kernels", "corn-kernel-raw", "persimmon", "salami"):
        counts = [
            len(find_fruit(open_scan(capture))) for capture in captures_at([REAL_DATA / "cubes" / name])
        ]
        print(f"{name}: exactly one found in {counts.count(1)} of {len(counts)} scans (target: all)")


def big_scan(folder: Path) -> None:
    tray = simulate_tray(SEEDS[0])
    header, data, *_ = tray.write(folder, "big")
    lines = len(tray.raw)
    header.write_text(
        header.read_text().replace(f"lines = {lines}", f"lines = {TRAYS_IN_A_BIG_SCAN * lines}")
    )
    with data.open("ab") as stream:
        for _ in range(TRAYS_IN_A_BIG_SCAN - 1):
            tray.raw.tofile(stream)
    tracemalloc.start()
    scan = open_scan(captures_at([header])[0])
    found = survey(scan)
    numbered_overlay(scan, found.fruit)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(
        f"A simulated scan of {data.stat().st_size / 1e9:.1f} GB: {len(found.fruit)} of "
        f"{TRAYS_IN_A_BIG_SCAN * len(tray.fruit)} fruit, {peak / 1e6:.0f} MB allocated (target: under 500)"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        simulated_trays(Path(folder), touching=False)
        simulated_trays(Path(folder), touching=True)
        big_scan(Path(folder))
    if REAL_DATA.is_dir():
        real_cubes()


if __name__ == "__main__":
    main()
