import os
import subprocess
import sys
from pathlib import Path


def test_damaged_files_are_read_or_refused_in_little_time_and_memory():
    """In a process of its own, which is what the caps apply to."""
    done = subprocess.run(
        [sys.executable, "-m", "tests.fuzzing.run", "--rounds", "25"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-2000:]
    assert done.stdout.splitlines()[-1].startswith("0 faults in ")
