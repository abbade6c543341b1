"""A simulated raw tray, and one fruit, through Brixel's API and through the baselines behind BentoML."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import requests
from urllib3 import encode_multipart_formdata

from benchmarks.bento import running_bento
from benchmarks.harness import Timing, side_by_side
from benchmarks.labelled_fruit import DEFECT, quietly, simulated_cases
from benchmarks.server import Server, running_server
from datasets.simulator import simulate_tray
from mlmodels.cases import TrainingSet
from mlmodels.training import train

PRESETS = ("paper", "default")
# The two sides outline a fruit differently, and only Brixel fills in glare.
_MOST_MEAN_GAP = 0.02


class Form:
    """Encoded once, so that only the servers are timed. No two requests hold the very same scan."""

    def __init__(self, files: list[Path], **fields: str) -> None:
        parts = [("file", (file.name, file.read_bytes())) for file in files]
        body, self._kind = encode_multipart_formdata([*fields.items(), *parts])
        self._body, self._first_count = bytearray(body), body.index(parts[1][1][1][:256])

    def post(self, session: requests.Session, url: str) -> Any:
        self._body[self._first_count] = (self._body[self._first_count] + 1) % 256
        response = session.post(url, data=self._body, headers={"Content-Type": self._kind})
        response.raise_for_status()
        return response.json()


def from_brixel(server: Server, preset: str, form: Form) -> list[list[float]]:
    results = form.post(server.session, f"{server.url}/api/v1/models/{preset}/predictions/")["results"]
    for heatmap in (heatmap for result in results for heatmap in result["heatmaps"]):
        assert all(server.request("GET", heatmap[part]).content for part in ("image", "values"))
    return [[share for _, share in sorted(result["probabilities"].items())] for result in results]


def from_bento(session: requests.Session, url: str, form: Form) -> list[list[float]]:
    return [result["probabilities"] for result in form.post(session, f"{url}/predict")]


def prepare(folder: Path) -> tuple[list[Path], list[Path]]:
    """Saves a bundle for each preset, and gives the files of a tray and of one fruit."""
    cases = list(simulated_cases(range(1, 4), folder / "training"))
    training_set = TrainingSet(DEFECT, cases, dict.fromkeys((case.sample for case in cases), "train"))
    for preset in PRESETS:
        model, _ = train(training_set, "sstn", {"preset": preset, "epochs": 4}, quietly)
        model.save(folder / f"{preset}.zip", name=preset)
    one = simulate_tray(0, rows=1, columns=1, height=44, width=44)
    one = replace(one, white=one.white[:2], dark=one.dark[:2])
    return simulate_tray(0).write(folder, "tray"), one.write(folder, "fruit")


def measure() -> Iterator[Timing]:
    with tempfile.TemporaryDirectory() as name, requests.Session() as session:
        session.trust_env = False
        tray, fruit = prepare(folder := Path(name))
        with running_server() as server, running_bento(folder) as url:
            server.post("datasets/", name="line")
            for preset in PRESETS:
                server.post("datasets/line/models/", [folder / f"{preset}.zip"])
            for work, files, explain, target, rounds in (
                ("POST a tray, with heat maps", tray, "score_cam", 12, 3),
                ("POST a tray, answers only", tray, "none", 4, 5),
                ("POST one fruit, answer only", fruit, "none", 0.8, 25),
            ):
                timings = []
                for preset in PRESETS:
                    ours = partial(from_brixel, server, preset, Form(files, explain=explain))
                    theirs = partial(from_bento, session, url, Form(files, explain=explain, preset=preset))
                    assert np.abs(np.subtract(ours(), theirs())).mean() < _MOST_MEAN_GAP
                    goal = target if preset == "paper" else None
                    timings.append(
                        side_by_side(f"{work}, {preset}", ours, theirs, target=goal, rounds=rounds)
                    )
                yield from timings
                if files is tray:
                    paper, default = (timing.brixel_seconds for timing in timings)
                    yield Timing(f"{work}, default against paper", default, paper, 1)
