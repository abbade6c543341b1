"""The camera's watcher and the server, each killed in the middle of twenty captures."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from drills.site import ONE_MACHINE, until

CAPTURES = 20


def camera(lab, folder):
    """Writes each file in two halves, and the references after the scan."""
    for _ in range(CAPTURES):
        for name, content in lab.new_tray().items():
            with (folder / name).open("wb", buffering=0) as file:
                file.write(content[: len(content) // 2])
                time.sleep(0.02)
                file.write(content[len(content) // 2 :])


@pytest.mark.quick(ONE_MACHINE, "predict")
@pytest.mark.parametrize("work", ["predict", "upload and predict"])
def test_kill_the_watcher_and_the_server(lab, work, tmp_path, report):
    environment = os.environ | {
        "PYTHONPATH": str(Path(__file__).parents[1] / "client"),
        "NO_PROXY": "127.0.0.1",
    }
    command = [
        sys.executable,
        "-m",
        "brixel_client",
        "watch",
        tmp_path,
        "--settle",
        "0.1",
        "--model",
        "defects",
    ]
    command += ["--url", lab.site.url, "--token", lab.token, *["--dataset", "berries"] * (work != "predict")]

    def count(table):
        return lab.site.rows(f"SELECT count(*) FROM inspection_{table}")[0][0]

    def reach(made):
        """Just after the server has taken a request, and before the watcher has its answer."""
        until(lambda: count("prediction") >= predictions + made, pause=0.002)

    scans, predictions = count("scan"), count("prediction")
    with ThreadPoolExecutor() as pool:
        writing = pool.submit(camera, lab, tmp_path)
        for made in (3, 6, 9):
            with subprocess.Popen(command, env=environment) as watcher:
                try:
                    reach(made)
                finally:
                    watcher.kill()
        with subprocess.Popen(command, env=environment) as watcher:
            try:
                reach(13)
                lab.site.kill()
                lab.site.start()
                writing.result()
                until(lambda: len(list(tmp_path.glob("*.brixel.json"))) == CAPTURES, 240)
            finally:
                watcher.kill()

    answers = [json.loads(path.read_text())["prediction"] for path in tmp_path.glob("*.brixel.json")]
    assert [len(answer["results"]) for answer in answers] == [6] * CAPTURES
    assert len({answer["id"] for answer in answers}) == count("prediction") - predictions == CAPTURES
    assert count("scan") - scans == (0 if work == "predict" else CAPTURES)
    report(
        f"{CAPTURES} captures have {CAPTURES} answers, after three kills of the watcher and one of the server"
    )
