"""How well fruit are found, and how much memory a 2 GB scan takes."""

import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np

from datasets.captures import captures_at
from datasets.checks import survey
from datasets.fruit import overlap
from datasets.pictures import numbered_overlay
from datasets.scans import open_scan
from datasets.segmentation import find_fruit
from datasets.simulator import Tray, simulate_tray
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


def write_belt(folder: Path, tray: Tray, repeats: int, interleave: str) -> Path:
    """The tray over and over in one scan. Returns its header."""
    header, data, *_ = tray.write(folder, interleave)
    text = header.read_text().replace(f"lines = {len(tray.raw)}", f"lines = {repeats * len(tray.raw)}")
    header.write_text(text.replace("interleave = bil", f"interleave = {interleave}"))
    pieces = {"bil": [tray.raw], "bip": [tray.raw.transpose(0, 2, 1)], "bsq": tray.raw.transpose(1, 0, 2)}
    with data.open("wb") as stream:
        for piece in map(np.ascontiguousarray, pieces[interleave]):
            stream.writelines([piece.data] * repeats)
    return header


def long_scan(header: Path, expected: int) -> None:
    """The steps that an upload takes."""
    tracemalloc.start()
    start = time.process_time()
    scan = open_scan(captures_at([header])[0])
    found = survey(scan)
    numbered_overlay(scan, found.fruit)
    seconds, (_, peak) = time.process_time() - start, tracemalloc.get_traced_memory()
    tracemalloc.stop()
    data = header.with_suffix(".raw")
    print(
        f"A simulated {header.stem.upper()} scan of {data.stat().st_size / 1e9:.1f} GB: {len(found.fruit)} "
        f"of {expected} fruit, {seconds:.1f} s of CPU, {peak / 1e6:.0f} MB allocated (target: under 500)"
    )
    data.unlink()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        simulated_trays(Path(folder), touching=False)
        simulated_trays(Path(folder), touching=True)
        tray = simulate_tray(SEEDS[0])
        for interleave in ("bil", "bip", "bsq"):
            for repeats in TRAYS_IN_A_LONG_SCAN:
                long_scan(write_belt(Path(folder), tray, repeats, interleave), repeats * len(tray.fruit))
    if REAL_DATA.is_dir():
        real_cubes()


if __name__ == "__main__":
    main()
