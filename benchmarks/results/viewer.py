"""How long the viewer waits for a tile of a simulated 2.1 GB cube in each interleave, and at what memory."""

import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

import psutil
import requests

from benchmarks.harness import judge
from benchmarks.long_scan import send_form, write_belt
from benchmarks.server import Server, running_server

_TRAYS = 20
_WHOLE = 4  # the level at which a screen of 800 lines shows all 12,800
_SIGN_IN = """
import django; django.setup()
from django.contrib.auth.models import User
from django.test import Client
client = Client()
client.force_login(User.objects.get(), "django.contrib.auth.backends.ModelBackend")
print(client.cookies["sessionid"].value)
"""


def _web_processes(server: Server) -> list[psutil.Process]:
    [head] = [one for one in psutil.Process(server.pid).children() if "web_server" in " ".join(one.cmdline())]
    return [head, *head.children(recursive=True)]


def _time(server: Server, browser: requests.Session, work: str, addresses: Iterable[str]) -> None:
    def spent() -> float:
        return sum(sum(one.cpu_times()[:2]) for one in _web_processes(server))

    before, waits = spent(), []
    for address in addresses:
        start = time.perf_counter()
        browser.get(address).raise_for_status()
        waits.append(time.perf_counter() - start)
    cpu = (spent() - before) / len(waits)
    print(f"  {work}: {statistics.median(waits) * 1e3:.0f} ms ({cpu * 1e3:.0f} ms of CPU)")


def _look(server: Server, browser: requests.Session, view: str) -> None:
    tile = f"{view}tile/?column=0&without_shading=1&on_fruit=1&layer="
    for work, addresses in {
        "The first tile": [f"{tile}natural&level={_WHOLE}&row=0"],
        "Another band, zoomed out": [
            f"{tile}bands&level={_WHOLE}&row=1&planes={at}" for at in range(0, 250, 10)
        ],
        "Panning in colour at 100%": [f"{tile}natural&level=0&row={row}" for row in range(0, 50, 2)],
        "MNF, zoomed out": [f"{tile}mnf&level={_WHOLE}&row={row}" for row in range(3)],
        "Panning in MNF at 100%": [f"{tile}mnf&level=0&row={row}" for row in range(0, 50, 10)],
        "Another component": [f"{tile}mnf&level=0&row=40&planes={at}" for at in range(10)],
        "Saturation at 100%": [f"{tile}saturation&level=0&row={row}" for row in range(0, 50, 10)],
        "A spectrum": [f"{view}spectrum/?x=90&y={y}&side=3" for y in range(0, 12_000, 500)],
    }.items():
        _time(server, browser, work, addresses)


def main() -> None:
    with running_server() as server, requests.Session() as browser:
        settings = {"BRIXEL_HOME": str(server.home), "DJANGO_SETTINGS_MODULE": "inspection.settings"}
        browser.trust_env = False
        browser.cookies["sessionid"] = subprocess.check_output(
            [sys.executable, "-c", _SIGN_IN], env=settings, text=True
        ).strip()
        server.post("datasets/", name="belt")
        for interleave in ("bil", "bip", "bsq"):
            with tempfile.TemporaryDirectory() as folder:
                files = write_belt(Path(folder), _TRAYS, interleave)
                scan = server.finished(
                    send_form(f"{server.url}/api/v1/datasets/belt/scans/", server.token, files)
                )
            print(f"{interleave.upper()}, for each request:")
            _look(server, browser, f"{server.url}/datasets/belt/scans/{scan['id']}/view/")
        peaks: dict[str, float] = {}
        for one in _web_processes(server):
            peak = (
                int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{one.pid}/status").read_text())[1]) * 1024 / 1e6
            )
            part = "renderer" if "inspection.renderer" in one.cmdline() else "web process"
            peaks[part] = max(peak, peaks.get(part, 0))
        for part, peak in peaks.items():
            judge(f"The {part} peaks at {peak:.0f} MB, mapped files included", "under 200", peak < 200)
