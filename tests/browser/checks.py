"""Shorthand for the tests in a browser."""

from axe_playwright_python.sync_playwright import Axe


def assert_accessible(page):
    """Fails on what axe calls serious or critical, on the page as it stands."""
    page.wait_for_load_state()
    found = [
        f"{one['id']}: {node['html'][:200]} {node['failureSummary']}"
        for one in Axe().run(page).response["violations"]
        if one["impact"] in ("serious", "critical")
        for node in one["nodes"]
    ]
    assert not found, "\n".join([page.url, *found[:10]])
