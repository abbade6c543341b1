"""Each process's peak resident memory, mapped files included, on large simulated inputs through the API."""

import re
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.harness import judge
from benchmarks.long_scan import send_form, write_belt
from benchmarks.server import Server, running_server
from benchmarks.speed.tables import ROWS, write_table

_TRAYS = 20


def _judge_peak(server: Server, part: str, module: str, limit_mb: int) -> None:
    [head] = [one for one in psutil.Process(server.pid).children() if module in " ".join(one.cmdline())]
    statuses = [Path(f"/proc/{one.pid}/status").read_text() for one in [head, *head.children(recursive=True)]]
    peak = max(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) for status in statuses) * 1024 / 1e6
    judge(f"  The {part} peaks at {peak:.0f} MB", f"under {limit_mb}", peak < limit_mb)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, running_server() as server:
        files = write_belt(Path(folder), _TRAYS)
        server.post("datasets/", name="belt")
        start = time.perf_counter()
        scan = server.finished(send_form(f"{server.url}/api/v1/datasets/belt/scans/", server.token, files))
        found, seconds = len(scan["observations"]), time.perf_counter() - start
        judge(
            f"2.1 GB uploaded and read in {seconds:.1f} s: {found} fruit",
            f"{_TRAYS * 8}",
            found == _TRAYS * 8,
        )
        _judge_peak(server, "web process", "web_server", 200)
        _judge_peak(server, "ingest worker", "app ingest", 500)

        server.post("datasets/", name="table")
        server.post("datasets/table/spectra/", [write_table(Path(folder, "spectra.csv"), ROWS)])
        start = time.perf_counter()
        server.finished(server.post("models/", name="auto", dataset="table", target="brix"))
        print(f"auto trains on {ROWS:,} spectra in {time.perf_counter() - start:.0f} s")
        _judge_peak(server, "web process", "web_server", 200)
        _judge_peak(server, "train worker", "app train", 2000)
