"""Optional public data. Tests that read it skip where it is absent."""

import os
from pathlib import Path

import pytest

REAL_DATA = Path(os.environ.get("BRIXEL_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))

needs_real_data = pytest.mark.skipif(not REAL_DATA.is_dir(), reason=f"no real data in {REAL_DATA}")
