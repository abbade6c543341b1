"""A throwaway PostgreSQL and Redis."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as trial:
        return trial.getsockname()[1]


def _installed(program):
    found = shutil.which(program) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"), default=None)
    return found or pytest.skip(f"{program} is not installed")


@contextmanager
def postgresql():
    control, port = _installed("pg_ctl"), _free_port()
    owner = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, owner)

        def run(*arguments):
            command = [control, "--silent", "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=owner, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("init", "-o", "--auth=trust --username=brixel --encoding=UTF8 --locale=C --no-sync")
        run("start", "-l", f"{folder}/log", "-o", f"-p {port} -k {folder} -h 127.0.0.1")
        try:
            yield f"postgres://brixel@127.0.0.1:{port}/postgres"
        finally:
            run("stop", "--mode=immediate")


@contextmanager
def redis():
    port = _free_port()
    command = [_installed("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            next(line for line in process.stdout if "Ready to accept" in line)
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            process.kill()
