"""The whole path through a real `brixel serve`, as a lab runs it."""

import json
import os
import re
import shlex
import signal
import socket
import subprocess

import psutil
import pytest
import requests
from redis import Redis

from benchmarks.server import BRIXEL, running_server
from tests.inspection.servers import postgresql, redis
from tests.inspection.trays import QUICK_SSTN, labelled_trays, tray


def brixel(*arguments, **options):
    return subprocess.run([*BRIXEL, *map(str, arguments)], capture_output=True, text=True, **options)


def train_and_predict(server, folder):
    server.post("datasets/", name="berries")
    trays, sheet = labelled_trays(5)
    for seed, (_, codes) in enumerate(trays, 1):
        server.post("datasets/berries/scans/", tray(seed).write(folder, f"tray{seed}"), samples=codes)
    (folder / "labels.csv").write_text(sheet)
    server.post("datasets/berries/labels/", [folder / "labels.csv"])
    server.post(
        "models/", name="defects", dataset="berries", target="defect", method="sstn", options=QUICK_SSTN
    )
    answer = server.post("models/defects/predictions/", tray(9).write(folder, "new"))
    assert len(answer["results"]) == 6
    assert server.request("GET", answer["results"][5]["heatmaps"][0]["image"]).content.startswith(b"\x89PNG")
    return answer


def test_with_nothing_else_installed_and_then_offline_from_the_bundle(tmp_path):
    with running_server() as server:
        online = train_and_predict(server, tmp_path)["results"]
        (tmp_path / "model.zip").write_bytes(server.request("GET", "models/defects/download/").content)
        assert requests.get(f"{server.url}/static/brixel/base.css").ok
        for _ in range(20):  # a refusal leaves its body unread, which must not cost the next call
            refused = server.session.post(f"{server.url}/api/v1/datasets/none/scans/", data=bytes(10**6))
            assert (refused.status_code, refused.headers["Connection"]) == (404, "close")
        children = psutil.Process(server.pid).children(recursive=True)
    assert len(children) >= 4
    assert [one for one in psutil.wait_procs(children, timeout=5)[1] if one.status() != "zombie"] == []

    nowhere = os.environ | {"BRIXEL_HOME": str(tmp_path / "home")}
    run = brixel("predict", "model.zip", "new.hdr", "--json", "--out", "out", cwd=tmp_path, env=nowhere)
    for ours, theirs in zip(json.loads(run.stdout)["results"], online, strict=True):
        assert (ours["box"], ours["value"]) == (theirs["box"], theirs["value"])
        assert ours["probabilities"] == pytest.approx(theirs["probabilities"], abs=1e-5)
        assert (tmp_path / ours["heatmaps"][0]["image"]).exists()
    assert not (tmp_path / "home").exists()


def test_on_postgresql_and_redis(tmp_path):
    with (
        postgresql() as database,
        redis() as broker,
        running_server(BRIXEL_DATABASE_URL=database, BRIXEL_BROKER_URL=broker) as server,
    ):
        train_and_predict(server, tmp_path)
        assert not (server.home / "brixel.sqlite3").exists()
        assert Redis.from_url(broker).info("commandstats")["cmdstat_lpush"]["calls"] >= 8


def test_the_demo_prints_a_link_and_a_curl_line_that_work(tmp_path):
    command = [*BRIXEL, "demo", "--port", "0", "--trays", "3", "--epochs", "2"]
    environment = os.environ | {"BRIXEL_HOME": str(tmp_path / "home")}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as demo:
        try:
            printed = "".join(iter(lambda: "" if "Ctrl-C" in (line := demo.stdout.readline()) else line, ""))
            link = re.search(r"http\S+/sign-in/\S+", printed)[0]
            assert "Heat map of fruit 8" in requests.get(link).text
            assert requests.get(link).status_code == 403
            curl = shlex.split(re.search(r"curl -.*", printed)[0])
            assert len(json.loads(subprocess.check_output(curl))["results"]) == 8
            assert (tmp_path / "brixel-demo" / "overlay.png").exists()
        finally:
            demo.send_signal(signal.SIGINT)
    assert demo.returncode == 0


def test_a_busy_port_is_refused_with_advice():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        run = brixel("serve", "--port", busy.getsockname()[1])
    assert run.returncode == 1
    assert "--port" in run.stderr


def test_inspect_says_what_it_reads_or_why_it_cannot(tmp_path):
    header, data, *_ = tray().write(tmp_path, "tray")
    found = json.loads(brixel("inspect", data, "--json").stdout)
    assert (found["height"], found["width"], found["bands"], len(found["wavelengths_nm"])) == (
        124,
        190,
        24,
        24,
    )
    (tmp_path / "spectra.csv").write_text("sample,brix,500,600,700\na,9.5,0.1,0.2,0.3\nb,9.9,0.2,0.3,0.4\n")
    table = json.loads(brixel("inspect", tmp_path / "spectra.csv", "--json").stdout)
    assert (table["rows"], table["bands"], table["wavelengths_nm"]) == (2, 3, [500, 600, 700])
    data.write_bytes(data.read_bytes()[:-2])
    refused = brixel("inspect", header, "--json")
    assert (refused.returncode, refused.stdout, len(refused.stderr.splitlines())) == (1, "", 1)
    assert data.name in refused.stderr
