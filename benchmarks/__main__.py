"""`python -m benchmarks speed|results [NAME ...]` runs each file of that folder, in a process of its own."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.harness import misses


def _missed_a_target(kind: str, name: str) -> bool:
    module = import_module(f"benchmarks.{kind}.{name}")
    if kind == "results":
        module.main()
        return bool(misses)
    timings = list(module.measure())
    print(*timings, sep="\n")
    return any(timing.missed for timing in timings)


def main(kind: str, *names: str) -> int:
    if len(names) == 1:
        print(f"== {names[0]}", flush=True)
        return _missed_a_target(kind, names[0])
    files = sorted((Path(__file__).parent / kind).glob("[a-z]*.py"))
    command = [sys.executable, "-m", "benchmarks", kind]
    failed = [name for name in names or [file.stem for file in files] if subprocess.call([*command, name])]
    if failed:
        print(f"Missed a target or failed: {', '.join(failed)}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
