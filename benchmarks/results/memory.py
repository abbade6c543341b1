"""Memory of the web process and the ingest worker while a simulated 2 GB scan is uploaded and read."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks.harness import judge
from benchmarks.long_scan import send_form, write_belt
from benchmarks.server import running_server

_TRAYS = 20


def _part(server_pid: int, word: str) -> list[psutil.Process]:
    return [
        one for one in psutil.Process(server_pid).children(recursive=True) if word in " ".join(one.cmdline())
    ]


def main() -> None:
    """Resident memory, mapped files included."""
    with tempfile.TemporaryDirectory() as folder, running_server() as server, ThreadPoolExecutor(1) as pool:
        files = write_belt(Path(folder), _TRAYS)
        server.post("datasets/", name="belt")
        parts = {"web": _part(server.pid, "web_server"), "ingest": _part(server.pid, "app ingest")}
        address, start = f"{server.url}/api/v1/datasets/belt/scans/", time.perf_counter()
        scan = pool.submit(lambda: server.finished(send_form(address, server.token, files)))
        peaks = dict.fromkeys(parts, 0.0)
        while not scan.done():
            for name, processes in parts.items():
                peaks[name] = max(peaks[name], *(one.memory_info().rss / 1e6 for one in processes))
            time.sleep(0.01)
        found, seconds = len(scan.result()["observations"]), time.perf_counter() - start
    judge(f"2.1 GB uploaded and read in {seconds:.1f} s: {found} fruit", f"{_TRAYS * 8}", found == _TRAYS * 8)
    for name, limit in ("web", 200), ("ingest", 500):
        judge(f"The {name} process peaks at {peaks[name]:.0f} MB", f"under {limit}", peaks[name] < limit)
