"""Asks the renderer (inspection/renderer.py) about a stored scan, starting it when it is needed."""

import hashlib
import os
import subprocess
import sys
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Lock
from typing import Any

import inspection
from datasets.files import NamedFile
from datasets.limits import MIB
from datasets.problems import InputError
from datasets.scan_settings import ScanSettings
from inspection.errors import Conflict
from inspection.models import Scan
from inspection.services.file_sets import capture_of, files_of
from inspection.services.pixels import modality_of

_PATIENCE_SECONDS = 300
# glibc would raise these limits to the largest array so far, and keep all that is freed below them.
_LEAN_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(MIB), "MALLOC_TRIM_THRESHOLD_": str(8 * MIB)}


class _Renderer:
    def __init__(self) -> None:
        self.lock = Lock()
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None

    def ask(self, *request: object) -> tuple[str, Any]:
        try:
            return self._exchange(request)
        except (EOFError, OSError):  # it ended for want of work
            return self._exchange(request)

    def _exchange(self, request: object) -> tuple[str, Any]:
        process, connection = self._running = self._running or self._start()
        try:
            connection.send(request)
            if not connection.poll(_PATIENCE_SECONDS):
                raise Conflict("too_slow", "This scan takes too long to draw. Save it as uncompressed ENVI.")
            return connection.recv()
        except BaseException:
            self._running = None
            connection.close()
            process.kill()
            process.wait()
            raise

    @staticmethod
    def _start() -> tuple[subprocess.Popen[bytes], Connection]:
        ours, theirs = Pipe()
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-m", "inspection.renderer"],
                stdin=theirs.fileno(),
                cwd=Path(inspection.__file__).parents[1],
                env=_LEAN_MEMORY | os.environ | {"OMP_NUM_THREADS": "1"},
            )
        return process, ours


_renderer = _Renderer()


def version_of(scan: Scan) -> str:
    """Changes whenever the scan's values or its fruit do, so a browser may keep what it got under it."""
    fruit = list(scan.observations.current().order_by("position").values_list("pk", "position"))
    state = (scan.fingerprint, scan.created_at, scan.calibration_id, fruit)
    return hashlib.sha256(repr(state).encode()).hexdigest()[:16]


def rendered(scan: Scan, question: str, *arguments: object) -> Any:
    """`question` is a method of ScanView, or "heat_" and a function of mlmodels.heat_tiles."""
    if scan.calibration_id is None:
        raise Conflict("scan_not_ready", f"{scan.name} has not been read yet.")
    key = version_of(scan)
    with _renderer.lock:
        outcome, answer = _renderer.ask(key, question, arguments)
        if outcome == "not_open":
            outcome, answer = _renderer.ask(key, "open", _source(scan))
            if outcome == "done":
                outcome, answer = _renderer.ask(key, question, arguments)
    if outcome == "refused":
        raise InputError(*answer)
    if outcome != "done":
        raise RuntimeError(f"The renderer failed: {answer}")
    return answer


def _source(scan: Scan) -> tuple[object, ...]:
    assert scan.calibration is not None
    files = {
        role: [NamedFile(file.name, file.path) for file in group]  # the renderer knows nothing of the store
        for role, group in files_of(scan.calibration.files).items()
    }
    capture = capture_of(scan.name, files, modality_of(scan.calibration))  # type: ignore[arg-type]
    fruit = [one.fruit() for one in scan.observations.current().defer("spectrum").order_by("position")]
    return capture, ScanSettings.model_validate(scan.calibration.scan_settings), fruit
