"""Chromium, and one real server with its workers, for the whole session."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 90_000


@pytest.fixture(scope="session")
def _chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if program is None:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def expected_errors():
    """A test that provokes a console error, such as a refusal's "status of 400", adds its words here."""
    return []


@pytest.fixture
def browser(_chromium, live_server, pages, expected_errors):
    """A signed-in Playwright page. A console error, or a request to another host, fails the test."""
    context = _chromium.new_context(base_url=live_server.url, viewport={"width": 1280, "height": 860})
    context.add_cookies(
        [{"name": "sessionid", "value": pages.cookies["sessionid"].value, "url": live_server.url}]
    )
    context.set_default_timeout(PATIENCE_MS)
    faults, ours = [], (f"{live_server.url}/", "data:", "blob:")
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("console", lambda line: line.type == "error" and faults.append(f"{line.text} {line.location}"))
    context.on("request", lambda request: request.url.startswith(ours) or faults.append(request.url))
    yield context.new_page()
    context.close()
    assert not [fault for fault in faults if not any(words in fault for words in expected_errors)]
