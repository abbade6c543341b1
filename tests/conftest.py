"""A real database and real Celery workers, for every test of the server."""

import os
import subprocess
import sys

import pytest
from django.contrib.auth.models import User
from django.db import connection
from rest_framework.test import APIClient

from inspection.broker.app import QUEUES
from inspection.models import Job
from inspection.services import accounts, datasets, jobs
from tests.lengths import hold_sqlite_to_lengths


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """Each pytest process has a home of its own, so its database keeps the name that the workers expect."""


@pytest.fixture(scope="session")
def _flush_by_deleting():
    """On PostgreSQL, TRUNCATE between tests can deadlock with a worker that looks for its next job."""

    def sql_flush(self, style, tables, **_):
        return [f"DELETE FROM {self.quote_name(table)}" for table in tables]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("django.db.backends.postgresql.operations.DatabaseOperations.sql_flush", sql_flush)
        yield


@pytest.fixture(scope="session")
def _as_strict_as_postgresql(django_db_setup, django_db_blocker):
    if connection.vendor == "sqlite":
        with django_db_blocker.unblock():
            hold_sqlite_to_lengths()


@pytest.fixture(scope="session")
def _worker_processes(_as_strict_as_postgresql, _flush_by_deleting):
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    processes = [
        subprocess.Popen([sys.executable, "-m", "tests.revisions", queue], env=environment)
        for queue in QUEUES
    ]
    yield
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def finish_jobs(transactional_db, _worker_processes):
    """Call it to wait until the workers have nothing left to do."""

    def finish():
        while job := Job.objects.filter(status__in=["queued", "running"]).first():
            jobs.wait_for(job, 120)
            assert job.finished

    yield finish
    finish()


@pytest.fixture
def user(transactional_db):
    return User.objects.create_user("ada", password="strawberry-field")


@pytest.fixture
def dataset(user):
    return datasets.create_dataset(name="berries", user=user)


@pytest.fixture
def api_of(finish_jobs):
    """Makes a client that signs with a user's token, and waits for slow calls."""

    def make(user):
        token = accounts.create_token(user=user)
        return APIClient(headers={"Authorization": f"Bearer {token}", "Prefer": "wait=120"})

    return make


@pytest.fixture
def api(api_of, user):
    return api_of(user)


@pytest.fixture
def pages(client, user, finish_jobs):
    """Django's test client, signed in."""
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client
