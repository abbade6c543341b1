"""A lab's folder of simulated trays, and a client of a real server."""

import socket

import pytest

from brixel_client import Client
from inspection.services import accounts
from tests.client.lab import write_study


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "localhost,127.0.0.1")
    monkeypatch.chdir(tmp_path)
    write_study(tmp_path)
    return tmp_path


@pytest.fixture
def brixel(lab, live_server, user, finish_jobs, monkeypatch):
    monkeypatch.setenv("BRIXEL_URL", live_server.url)
    monkeypatch.setenv("BRIXEL_TOKEN", accounts.create_token(user=user))
    return Client()


@pytest.fixture
def unused_port():
    """Held, so that nothing else takes it, but never listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
