"""The drills share one stocked site for each set-up, so later faults meet what earlier ones left behind."""

import pytest

from drills.lab import Lab
from drills.site import SET_UPS, SEVERAL_MACHINES, Site

SETTINGS = {"QUIET_SECONDS": 6, "MOST_QUEUED_PREDICTIONS": 8}


@pytest.fixture(scope="session", params=SET_UPS)
def _stocked(request):
    with Site(request.param, **SETTINGS) as site:
        site.start()
        yield Lab(site).stock()


@pytest.fixture
def lab(_stocked):
    before = _stocked.site.log.stat().st_size
    yield _stocked
    print(_stocked.site.log.read_bytes()[before:][-6000:].decode(errors="replace"))  # shown after a failure


@pytest.fixture
def report(record_property):
    return lambda text: record_property("survived", text)


def pytest_collection_modifyitems(config, items):
    """A drill marked `services` has no counterpart on one machine. `quick(...)` narrows a drill for CI."""
    kept = []
    for item in items:
        values = set(item.callspec.params.values()) if hasattr(item, "callspec") else set()
        if item.get_closest_marker("services") and SEVERAL_MACHINES not in values:
            continue
        quick = any(values >= set(mark.args) for mark in item.iter_markers("quick"))
        if quick or not config.getoption("--quick"):
            kept.append(item)
    items[:] = kept


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only the drills that CI runs")


def pytest_configure(config):
    config.addinivalue_line("markers", "quick(*parameters): in CI, with these parameters")
    config.addinivalue_line("markers", "services: only on PostgreSQL and Redis")


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("what survived")
    for passed in terminalreporter.stats.get("passed", []):
        for _, text in passed.user_properties:
            terminalreporter.line(f"{passed.head_line.removeprefix('test_').replace('_', ' ')}\n    {text}")
