"""A real database, real Celery workers and a real browser, for every test of the server."""

import os
import shutil
import subprocess
import sys

import pytest
from django.contrib.auth.models import User
from playwright.sync_api import sync_playwright
from rest_framework.test import APIClient

from inspection.broker.app import QUEUES
from inspection.models import Job
from inspection.services import accounts, datasets, jobs


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """Each pytest process has a home of its own, so its database keeps the name that the workers expect."""


@pytest.fixture(scope="session")
def _worker_processes(django_db_setup):
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    processes = [
        subprocess.Popen([sys.executable, "-m", "workers.app", queue], env=environment) for queue in QUEUES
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


@pytest.fixture(scope="session")
def _chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if program is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def browser(_chromium, live_server, pages):
    """A signed-in Playwright page. A script error or a content security violation fails the test."""
    context = _chromium.new_context(base_url=live_server.url, viewport={"width": 1280, "height": 860})
    context.add_cookies(
        [{"name": "sessionid", "value": pages.cookies["sessionid"].value, "url": live_server.url}]
    )
    page, faults = context.new_page(), []
    page.set_default_timeout(60_000)
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    yield page
    context.close()
    assert not faults
