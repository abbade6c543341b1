"""A throwaway installation of real processes. It signals only those that it started, and their children."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import requests

from benchmarks.server import BRIXEL
from tests.inspection.servers import PostgreSQL, Redis, free_port

ONE_MACHINE, SEVERAL_MACHINES = SET_UPS = ("sqlite", "postgresql+redis")

_QUERY = """
import json, sqlite3, sys
print(json.dumps(sqlite3.connect(sys.argv[1]).execute(sys.argv[2]).fetchall()))
"""


def until(condition, seconds=120, pause=0.1):
    """Gives the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited {seconds} s in vain"
        time.sleep(pause)
    return value


class Site:
    """`brixel serve` on one machine, or `brixel web` and `brixel worker` on PostgreSQL and Redis."""

    def __init__(self, set_up, *, disk=None, **settings):
        self.set_up, self._disk, self._settings = set_up, disk, settings
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._started = []

    def __enter__(self):
        with ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="brixel-drill-")))
            self.home = (self._disk.path if self._disk else self.folder) / "home"
            self.log = self.folder / "log"
            self._environment = {key: value for key, value in os.environ.items() if "BRIXEL_" not in key}
            settings = {"HOME": self.home, "LOG_LEVEL": "INFO", **self._settings}
            if self.set_up == SEVERAL_MACHINES:
                self.postgresql, self.redis = stack.enter_context(PostgreSQL()), stack.enter_context(Redis())
                settings |= {"DATABASE_URL": self.postgresql.url, "BROKER_URL": self.redis.url}
            self._environment |= {f"BRIXEL_{key}": str(value) for key, value in settings.items()}
            stack.callback(self.kill)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *error):
        self._cleanup.close()

    def _inside(self, *command):
        return [*(self._disk.entrance if self._disk else ()), *map(str, command)]

    def brixel(self, *arguments):
        """Runs a command to its end, and gives what it printed."""
        command = self._inside(*BRIXEL, *arguments)
        run = subprocess.run(command, env=self._environment, capture_output=True, text=True)
        assert run.returncode == 0, run.stdout + run.stderr
        return run.stdout.strip()

    def spawn(self, *arguments):
        with self.log.open("a") as log:
            command = self._inside(*BRIXEL, *arguments)
            self._started.append(psutil.Popen(command, env=self._environment, stdout=log, stderr=log))
        return self._started[-1]

    def start(self):
        if self.set_up == ONE_MACHINE:
            self.spawn("serve", "--port", self.port)
        else:
            self.spawn("web", "--port", self.port)
            self.spawn("worker")
        until(lambda: self.health().get("status") in ("ok", "degraded") and len(self.workers()) == 3)

    def health(self):
        try:
            return requests.get(f"{self.url}/healthz", proxies={"http": ""}, timeout=60).json()
        except requests.ConnectionError:
            assert all(one.poll() is None for one in self._started), self.log.read_text()[-3000:]
            return {}

    def processes(self, *ending):
        """With `ending`, those whose command line ends so."""
        found = []
        for parent in self._started:
            for one in [parent, *parent.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    if not ending or tuple(one.cmdline()[-len(ending) :]) == ending:
                        found.append(one)
        return found

    def workers(self, queue=None):
        queues = [queue] if queue else ["predict", "ingest", "train"]
        return [one for name in queues for one in self.processes("workers.app", name)]

    def web_process(self):
        """Granian's worker, the largest child of the one that the supervisor starts."""
        (server,) = self.processes("inspection.running.web_server", "127.0.0.1", str(self.port))
        return max(server.children(), key=lambda child: child.memory_info().rss)

    def kill(self):
        """kill -9 of all at once, supervisors first."""
        for one in self.processes():
            with suppress(psutil.NoSuchProcess):
                one.kill()
        self._wait()

    def stop(self):
        for one in self._started:
            one.send_signal(signal.SIGINT)
        return self._wait()

    def _wait(self):
        statuses, self._started = [one.wait(60) for one in self._started], []
        return statuses

    @contextmanager
    def second_worker(self, queue):
        supervisor = self.spawn("worker", "--queue", queue)
        try:
            until(lambda: len(self.workers(queue)) == 2)
            yield
        finally:
            self._started.remove(supervisor)
            supervisor.terminate()
            supervisor.wait(60)

    @contextmanager
    def frozen(self, processes):
        for one in processes:
            one.suspend()
        try:
            yield
        finally:
            for one in processes:
                with suppress(psutil.NoSuchProcess):
                    one.resume()

    @contextmanager
    def database(self):
        if self.set_up == SEVERAL_MACHINES:
            connection = psycopg.connect(self.postgresql.url, autocommit=True)
        else:
            connection = sqlite3.connect(self.home / "brixel.sqlite3", timeout=30)
        with closing(connection):
            yield lambda statement: connection.execute(statement).fetchall()

    def rows(self, statement):
        if self._disk and self.set_up == ONE_MACHINE:
            command = self._inside(sys.executable, "-c", _QUERY, self.home / "brixel.sqlite3", statement)
            return json.loads(subprocess.check_output(command))
        with self.database() as query:
            return query(statement)

    def wait_until_idle(self):
        until(
            lambda: not self.rows("SELECT id FROM inspection_job WHERE status IN ('queued', 'running')"), 240
        )
