"""How long each command takes to give its help, and to do the least real work, on simulated input."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from benchmarks.harness import Timing, timed
from benchmarks.served_studies import add_trays, small_tray
from benchmarks.server import BRIXEL, running_server
from inspection.cli import COMMANDS

_CLIENT = [sys.executable, "-m", "brixel_client"]


def _run(command: Sequence[object], **settings: str) -> tuple[float, str]:
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2] / "client")} | settings
    return timed(lambda: subprocess.check_output(list(map(str, command)), env=environment, text=True))


def measure() -> Iterator[Timing]:
    with tempfile.TemporaryDirectory() as name, ExitStack() as running:
        folder = Path(name)
        home, tray = str(folder / "home"), small_tray(0).write(folder, "new")
        helps = {f"brixel {command}".strip(): [*BRIXEL, *command.split()] for command in ["", *COMMANDS]}
        for work, command in (helps | {"brixel-client": _CLIENT}).items():
            seconds, said = _run([*command, "--help"], BRIXEL_HOME=home)
            assert said.startswith(f"usage: {work}")
            yield Timing(f"{work} --help", seconds)

        seconds, server = timed(lambda: running.enter_context(running_server(BRIXEL_HOME=home)))
        yield Timing("brixel serve and token, in a new home", seconds)
        add_trays(server, "berries", map(small_tray, range(1, 4)), folder)
        for method, options in (("pls", {}), ("evidence", {"epochs": 4})):
            server.post(
                "models/", name=method, dataset="berries", target="defect", method=method, options=options
            )
            (folder / f"{method}.zip").write_bytes(
                server.request("GET", f"models/{method}/download/").content
            )
        served = [result["value"] for result in server.post("models/evidence/predictions/", tray)["results"]]
        seconds, said = _run(
            [*_CLIENT, "--url", server.url, "--token", server.token, "predict", "pls", *tray]
        )
        assert len(said.splitlines()) == 1 + len(served)
        yield Timing("brixel-client predict", seconds)
        yield Timing("Ctrl-C to brixel serve", timed(running.close)[0])

        seconds, said = _run([*BRIXEL, "token", "admin"], BRIXEL_HOME=home)
        assert len(said.split()) == 1
        yield Timing("brixel token", seconds)
        for work, file, bands in (("a scan", tray[0], 96), ("a table", folder / "spectra.csv", 3)):
            (folder / "spectra.csv").write_text("sample,900,910,920\nA,0.1,0.2,0.3\nB,0.2,0.3,0.4\n")
            seconds, said = _run([*BRIXEL, "inspect", file, "--json"])
            assert json.loads(said)["bands"] == bands
            yield Timing(f"brixel inspect, {work}", seconds)
        for work, method, more in (
            ("pls", "pls", []),
            ("evidence", "evidence", []),
            ("evidence, with heat maps", "evidence", ["--out", folder / "out"]),
        ):
            seconds, said = _run([*BRIXEL, "predict", folder / f"{method}.zip", tray[0], "--json", *more])
            answers = [result["value"] for result in json.loads(said)["results"]]
            assert answers == served if method == "evidence" else len(answers) == len(served)
            yield Timing(f"brixel predict, {work}", seconds)
        seconds, _ = timed(lambda: running.enter_context(running_server(BRIXEL_HOME=home)))
        yield Timing("brixel serve and token, again", seconds)
