import pytest

from inspection import store


@pytest.fixture(autouse=True)
def _empty_store():
    """Earlier tests' rows are gone, but not their files."""
    for path in list(store.all_paths()):
        path.unlink()
