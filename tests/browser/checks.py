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


def drop(page, *paths):
    """Drags files or folders from the desktop onto the page, as the browser's own trusted events."""
    page.wait_for_load_state()
    devtools = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 200, "data": data})
