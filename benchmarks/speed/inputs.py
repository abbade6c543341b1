"""Simulated scans of other layouts and sizes through the API, against the usual tray, megabyte for megabyte.

The model is the default one for a defect, trained on usual trays.
"""

import statistics
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Timing, timed
from benchmarks.long_scan import send_form, write_belt
from benchmarks.served_studies import add_trays, with_heat_maps
from benchmarks.server import Server, running_server
from datasets.simulator import simulate_tray

_ROUNDS = 3


def _as_float32(folder: Path) -> list[Path]:
    files = write_belt(folder, 1)
    for header, data in zip(files[::2], files[1::2], strict=True):
        header.write_text(header.read_text().replace("data type = 12", "data type = 4"))
        np.fromfile(data, "<u2").astype("<f4").tofile(data)
    return files


def _one_fruit(folder: Path) -> list[Path]:
    tray = simulate_tray(0)
    parts = {"raw": tray.raw[:160], "white": tray.white, "dark": tray.dark}
    return replace(tray, **{name: counts[..., :160] for name, counts in parts.items()}).write(folder, "one")


# Each shows the usual tray's fruit, in their order: its writer, and how many.
SCANS = {
    "the usual tray (BIL)": (partial(write_belt, trays=1), 8),
    "BSQ": (partial(write_belt, trays=1, interleave="bsq"), 8),
    "BIP": (partial(write_belt, trays=1, interleave="bip"), 8),
    "float32": (_as_float32, 8),
    "448 bands": (lambda folder: simulate_tray(0, bands=448).write(folder, "fine"), 8),
    "one fruit": (_one_fruit, 1),
    "forty fruit": (partial(write_belt, trays=5), 40),
}


def _predict(server: Server, files: list[Path]) -> list[Any]:
    url = f"{server.url}/api/v1/models/defects/predictions/"
    return with_heat_maps(server, send_form(url, server.token, files))


def _upload(server: Server, files: list[Path]) -> list[Any]:
    url = f"{server.url}/api/v1/datasets/new/scans/"
    return send_form(url, server.token, files, Prefer="wait=600")["observations"]


def _median(server: Server, send: Any, files: list[Path]) -> tuple[float, list[Any]]:
    rounds = []
    for _ in range(_ROUNDS):
        np.memmap(files[1], np.uint8)[0] += 1  # or the store would know the file, on the belt's first pixel
        rounds.append(timed(partial(send, server, files)))
    return statistics.median(seconds for seconds, _ in rounds), rounds[0][1]


def _shares(results: list[Any]) -> np.ndarray:
    return np.array([list(result["probabilities"].values()) for result in results])


def measure() -> Iterator[Timing]:
    with running_server() as server:
        with tempfile.TemporaryDirectory() as folder:
            add_trays(server, "berries", map(simulate_tray, range(1, 5)), Path(folder))
        server.post("models/", name="defects", dataset="berries", target="defect", split={"test_fraction": 0})
        server.post("datasets/", name="new")
        usual: dict[Any, tuple[float, list[Any]]] = {}
        for name, (write, fruit) in SCANS.items():
            with tempfile.TemporaryDirectory() as folder:
                files = write(Path(folder))
                size = sum(file.stat().st_size for file in files)
                for work, send in (("Answers and heat maps", _predict), ("Upload and read", _upload)):
                    seconds, found = _median(server, send, files)
                    per_byte, expected = usual.setdefault(send, (seconds / size, found))
                    assert len(found) == fruit, (name, len(found))
                    if send is _predict:
                        answers = [result["value"] for result in found]
                        assert answers == [result["value"] for result in expected * 5][:fruit], name
                    if name in ("BSQ", "BIP"):
                        assert [one["box"] for one in found] == [one["box"] for one in expected]
                        assert send is _upload or np.allclose(_shares(found), _shares(expected), atol=1e-3)
                    baseline = None if found is expected else per_byte * size
                    yield Timing(f"{work}, {name}, {size / 1e6:.0f} MB", seconds, baseline)
