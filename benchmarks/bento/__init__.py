"""BentoML serving the baselines, from an environment of its own that borrows this one's libraries."""

import os
import signal
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import requests

BENTOML = "bentoml==1.4.40"
ROOT = Path(__file__).parents[2]
HOME = ROOT / ".venv" / BENTOML.replace("==", "-")
_START_SECONDS = 180


def installed() -> Path:
    """The environment's Python. Whatever BentoML pins differently goes there, and Brixel's stays as it is."""
    python = HOME / "bin" / "python"
    if not (HOME / "installed").exists():
        venv.create(HOME, clear=True, symlinks=True)
        own = Path(sysconfig.get_path("purelib", "venv", {"base": HOME}))
        (own / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        subprocess.check_call([python, "-m", "pip", "install", "--quiet", "--no-compile", BENTOML])
        (HOME / "installed").touch()
    return python


@contextmanager
def running_bento(bundles: Path) -> Iterator[str]:
    """The address of a server that holds every bundle in a folder."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, service = f"http://127.0.0.1:{port}", "benchmarks.bento.service:Baseline"
    command = [
        installed(),
        "-m",
        "bentoml",
        "serve",
        service,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "-q",
    ]
    with tempfile.TemporaryDirectory() as home:
        settings = {"BENTOML_DO_NOT_TRACK": "True", "BENTOML_HOME": home, "BUNDLES": str(bundles)}
        with subprocess.Popen(command, cwd=ROOT, env=os.environ | settings, stdout=sys.stderr) as process:
            try:
                _wait_until_ready(url, process)
                yield url
            finally:
                process.send_signal(signal.SIGINT)


def _wait_until_ready(url: str, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(requests.RequestException):
            if requests.get(f"{url}/readyz", timeout=5).ok:
                return
        time.sleep(0.3)
    raise RuntimeError("BentoML did not start.")
