"""The first prediction after a start and after a promotion, against the steady one, on simulated fruit."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness import Timing, timed
from benchmarks.served_studies import add_citrus, add_trays, small_tray, with_heat_maps
from benchmarks.server import Server, running_server
from datasets.simulator.citrus import simulate_citrus

_MODELS = {
    "evidence": {"dataset": "berries", "target": "defect", "options": {"epochs": 4}},
    "pls": {"dataset": "berries", "target": "Brix"},
    "cnn_lstm": {"dataset": "citrus", "target": "infestation"},
}
_PAUSE_SECONDS = 10  # in which a server loads its live models, and a person fetches a tray


def _predict(server: Server, name: str, files: list[Path]) -> tuple[float, list[Any]]:
    seconds, results = timed(
        lambda: with_heat_maps(server, server.post(f"models/{name}/predictions/", files))
    )
    return seconds, [result["value"] for result in results]


def _first(server: Server, event: str, inputs: dict[str, list[Path]]) -> Iterator[Timing]:
    time.sleep(_PAUSE_SECONDS)
    firsts = {name: _predict(server, name, files) for name, files in inputs.items()}
    for name, (first, answers) in firsts.items():
        later = [_predict(server, name, inputs[name]) for _ in range(5)]
        assert all(again == answers for _, again in later)
        yield Timing(f"First {name} answer after {event}", first, statistics.median(one for one, _ in later))


def measure() -> Iterator[Timing]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        home, tray = str(folder / "home"), small_tray(0).write(folder, "new")
        inputs = {"evidence": tray, "pls": tray, "cnn_lstm": simulate_citrus(0).write(folder, "new")}
        with running_server(BRIXEL_HOME=home) as server:
            add_trays(server, "berries", map(small_tray, range(1, 4)), folder)
            add_citrus(server, "citrus", 9, folder)
            for name, asked in _MODELS.items():
                server.post("models/", name=name, method=name, split={"test_fraction": 0}, **asked)
                bundle = folder / f"{name}.zip"
                bundle.write_bytes(server.request("GET", f"models/{name}/download/").content)
                server.post(f"datasets/{asked['dataset']}/models/", [bundle], name=name)
        with running_server(BRIXEL_HOME=home) as server:
            yield Timing(
                "An answer asked for the moment that a server is up", _predict(server, "pls", tray)[0]
            )
        with running_server(BRIXEL_HOME=home) as server:
            yield from _first(server, "a start", inputs)
            for name in _MODELS:
                server.post(f"models/{name}@2/promote/")
            yield from _first(server, "a promotion", inputs)
