"""Damages files at random. Each must be read or refused, in little time and memory.

python -m tests.fuzzing.run [--rounds 2000] [--seed 1] [--only cube-]
"""

import argparse
import io
import logging
import random
import re
import resource
import shutil
import signal
import sys
import tempfile
import traceback
import warnings
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from datasets.files import NamedFile
from datasets.local_captures import find_captures
from datasets.problems import InputError
from datasets.scans import describe_scan, open_scan
from datasets.tables import describe_table
from tests.fuzzing.specimens import write_specimens

ADDRESS_SPACE, RESIDENT_KIB, DISK, CPU_SECONDS = 3 * 2**30, 2**20, 2**30, 3
_NUMBERS = [
    b"",
    b"0",
    b"-1",
    b"2",
    b"1e999",
    b"nan",
    b"1e-320",
    b"65536",
    b"99999999",
    b"9" * 30,
    b"1,5",
    b"{",
]
_WORDS = [
    b"\0\0\0\0",
    b"\xff\xff\xff\xff",
    b"\xff\xff\xff\x7f",
    b"\0\0\0\x80",
    b"\x01\0",
    b"\xff\xff",
    b"\0\x40",
]


class TooSlow(BaseException):
    """Not an Exception, which a reader would turn into a refusal."""


def damaged(content, chance):
    if content.startswith(b"PK") and chance.random() < 0.7:
        return _damaged_inside(content, chance)
    data = bytearray(content)
    for _ in range(chance.choice([1, 1, 2, 5])):
        # Headers lie at either end.
        near = int(min(chance.expovariate(1 / 150), len(data)))
        at = chance.choice([near, near, len(data) - near, chance.randint(0, len(data))])
        kind, numbers = (
            chance.randrange(8),
            [found.span() for found in re.finditer(rb"\d+", bytes(data[:4000]))],
        )
        if kind < 2 and numbers:
            data[slice(*chance.choice(numbers))] = chance.choice(_NUMBERS)
        elif kind < 4:
            data[at : at + 1] = chance.randbytes(1)
        elif kind < 6:
            word = chance.choice(_WORDS)
            data[at : at + len(word)] = word
        elif kind == 6:
            data[at:at] = data[at : at + chance.randint(1, 60)] * chance.choice([1, 40])
        else:
            del data[at : at + chance.choice([1, 20, len(data)])]
    return bytes(data)


def _damaged_inside(content, chance):
    """With right checksums, so that the damage gets past them."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(packed, "w") as sink:
        names = sorted(source.namelist())
        chosen = chance.choice([*names, *[name for name in names if "sheet1" in name] * 8])
        for name in names:
            sink.writestr(name, damaged(source.read(name), chance) if name == chosen else source.read(name))
    return packed.getvalue()


def read(folder):
    first = min(folder.iterdir())
    if folder.name.startswith("table-"):
        describe_table([NamedFile(first.name, first)])
        return
    for capture in find_captures([first]):
        describe_scan(capture, quickly=True)
        scan = open_scan(capture)
        assert np.isfinite(scan.calibration.correction.read(slice(8), slice(8))).all()
        scan.preview(32)


def fault_in(folder):
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    try:
        read(folder)
    except InputError as refusal:
        if isinstance(refusal.__cause__, MemoryError):
            return "was stopped only by the cap on memory\n" + traceback.format_exc(-6)
    except KeyboardInterrupt:
        raise
    except BaseException:  # a panic in Rust is no Exception
        return traceback.format_exc(-6)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return f"took {peak // 1024} MiB" if peak > max(before, RESIDENT_KIB) else None


def _stop(*_):
    raise TooSlow


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2000, help="for each specimen")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="part of a specimen's name")
    parser.add_argument("--keep", type=Path, help="a folder for the files that fail")
    given, faults, tried = parser.parse_args(), 0, 0
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    resource.setrlimit(resource.RLIMIT_FSIZE, (DISK, DISK))
    signal.signal(signal.SIGPROF, _stop)
    logging.disable()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as root:
        for name, folder in write_specimens(Path(root)).items():
            if given.only not in name:
                continue
            print(name, flush=True)  # the last one names a crash
            with suppress(InputError):
                read(folder)  # imports its reader outside the cap on time
            for turn in range(given.rounds):
                chance, tried = random.Random(f"{given.seed} {name} {turn}"), tried + 1
                path = chance.choice(sorted(folder.iterdir()))
                sound = path.read_bytes()
                path.write_bytes(damaged(sound, chance))
                if fault := fault_in(folder):
                    faults += 1
                    print(f"FAULT {name}, round {turn}: {fault}", flush=True)
                    if given.keep:
                        shutil.copytree(
                            folder, given.keep / f"{name}-{given.seed}-{turn}", dirs_exist_ok=True
                        )
                path.write_bytes(sound)
    print(f"{faults} faults in {tried} damaged files")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
