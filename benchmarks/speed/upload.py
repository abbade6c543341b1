"""Uploading 1 GB, against a bare copy from a socket to a file with SHA-256 and fsync."""

import hashlib
import os
import socket
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations
from pathlib import Path

from benchmarks.harness import Timing
from benchmarks.long_scan import send, send_form, write_belt
from benchmarks.server import Server, running_server


def _receive(listener: socket.socket, target: Path) -> str:
    digest, buffer = hashlib.sha256(), memoryview(bytearray(256 * 1024))
    with listener.accept()[0] as connection, target.open("wb") as file:
        while count := connection.recv_into(buffer):
            digest.update(buffer[:count])
            file.write(buffer[:count])
        file.flush()
        os.fsync(file.fileno())
    return digest.hexdigest()


def _bare_copy(data: Path, target: Path) -> tuple[float, str]:
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        start, received = time.perf_counter(), pool.submit(_receive, listener, target)
        with socket.create_connection(listener.getsockname()) as connection, data.open("rb") as file:
            connection.sendfile(file)
        sha256, seconds = received.result(), time.perf_counter() - start
    target.unlink()
    return seconds, sha256


def _as_form(server: Server, files: list[Path], sha256: str) -> float:
    assert not list(server.home.rglob(sha256))  # a file that is stored already is not synced again
    start = time.perf_counter()
    scan = send_form(f"{server.url}/api/v1/datasets/belt/scans/", server.token, files)
    seconds = time.perf_counter() - start
    assert list(server.home.rglob(sha256))
    server.request("DELETE", server.finished(scan)["url"])
    server.post("bin/empty/")
    return seconds


def _resumably(server: Server, data: Path, sha256: str) -> float:
    start = time.perf_counter()
    upload = server.post("uploads/", name=data.name, size=data.stat().st_size)
    whole = send(
        "PATCH", upload["url"], {"Authorization": f"Bearer {server.token}", "Upload-Offset": 0}, [data]
    )
    seconds = time.perf_counter() - start
    assert whole["sha256"] == sha256
    server.request("DELETE", upload["url"])
    return seconds


def measure() -> list[Timing]:
    with tempfile.TemporaryDirectory() as folder, running_server() as server:
        files = write_belt(Path(folder), 10)
        server.post("datasets/", name="belt")
        os.sync()
        _, sha256 = _bare_copy(files[1], server.home / "copy")
        ways = [
            lambda: _bare_copy(files[1], server.home / "copy")[0],
            lambda: _as_form(server, files, sha256),
            lambda: _resumably(server, files[1], sha256),
        ]
        seconds: list[list[float]] = [[] for _ in ways]
        # In every order, since each leaves the disk busy for the next.
        for order in list(permutations(range(len(ways)))) * 2:
            for way in order:
                seconds[way].append(ways[way]())
    bare, form, resumable = map(statistics.median, seconds)
    return [
        Timing("Upload 1 GB as a form", form, bare, 0.9),
        Timing("Upload 1 GB resumably", resumable, bare, 0.9),
    ]
