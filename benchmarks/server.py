"""A throwaway `brixel serve`, for measuring through the HTTP API."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from inspection.commands.local_client import LocalClient

BRIXEL = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


class Server(LocalClient):
    """A client of the server, which also knows its process and its home."""

    pid: int
    home: Path


@contextmanager
def running_server(**settings: str) -> Iterator[Server]:
    """`settings` are further environment variables, such as BRIXEL_DATABASE_URL."""
    with tempfile.TemporaryDirectory(prefix="brixel-") as home:
        environment = os.environ | {"BRIXEL_HOME": home} | settings
        command = [*BRIXEL, "serve", "--port", "0"]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                url = re.search(r"http://[^/]+", process.stdout.readline())[0]
                token = subprocess.check_output([*BRIXEL, "token", "admin"], env=environment, text=True)
                server = Server(url, token.strip())
                server.pid, server.home = process.pid, Path(home)
                yield server
            finally:
                process.send_signal(signal.SIGINT)
                process.communicate()
