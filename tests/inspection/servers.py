"""A throwaway PostgreSQL and Redis, from the system's programs."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as trial:
        return trial.getsockname()[1]


def installed(program):
    found = shutil.which(program, path=f"{os.environ['PATH']}:/usr/sbin")
    found = found or max(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"), default=None)
    return found or pytest.skip(f"{program} is not installed")


def wait_for_port(port, process):
    while process.poll() is None:
        with socket.socket() as trial:
            if trial.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    raise RuntimeError(f"{process.args[0]} did not start")


class PostgreSQL:
    def __init__(self):
        self._control, self._port = installed("pg_ctl"), free_port()
        self._owner = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        self.url = f"postgres://brixel@127.0.0.1:{self._port}/postgres"

    def __enter__(self):
        self._folder = tempfile.mkdtemp(prefix="brixel-postgresql-")
        if self._owner:
            shutil.chown(self._folder, self._owner)
        self._run("init", "-o", "--auth=trust --username=brixel --encoding=UTF8 --locale=C --no-sync")
        self.start()
        return self

    def __exit__(self, *error):
        if Path(self._folder, "data", "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self._port} -k {self._folder} -h 127.0.0.1 -c fsync=off"  # only processes will fail
        self._run("start", "-l", f"{self._folder}/log", "-o", options)

    def stop(self):
        """As a crash would."""
        self._run("stop", "--mode=immediate")

    def _run(self, *arguments):
        command = [self._control, "--silent", "-D", f"{self._folder}/data", *arguments]
        subprocess.run(command, user=self._owner, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)


class Redis:
    """It saves nothing, so it always starts empty."""

    def __init__(self):
        self._program, self._port = installed("redis-server"), free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        command = [self._program, "--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_for_port(self._port, self._process)

    def stop(self):
        self._process.kill()
        self._process.wait()


@contextmanager
def postgresql():
    with PostgreSQL() as server:
        yield server.url


@contextmanager
def redis():
    with Redis() as server:
        yield server.url
