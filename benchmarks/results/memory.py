"""Memory of the web process and the ingest worker while a simulated 2 GB scan is uploaded and read."""

import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks.long_scan import send_form, write_belt
from benchmarks.server import running_server

_TRAYS = 20


def _part(server_pid: int, word: str) -> list[psutil.Process]:
    return [one for one in psutil.Process(server_pid).children(recursive=True) if word in " ".join(one.cmdline())]


def main() -> bool:
    """Resident memory, mapped files included. Returns whether a limit was passed."""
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
        print(f"{files[1].stat().st_size / 1e9:.1f} GB: {found} of {_TRAYS * 8} fruit in {seconds:.1f} s")
    print(f"Web process: {peaks['web']:.0f} MB at its peak (limit 200)")
    print(f"Ingest worker: {peaks['ingest']:.0f} MB at its peak (limit 500)")
    return peaks["web"] >= 200 or peaks["ingest"] >= 500 or found != _TRAYS * 8


if __name__ == "__main__":
    sys.exit(main())
