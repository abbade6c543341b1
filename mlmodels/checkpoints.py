"""Where a training that is under way keeps its state and its curves. Light.

Training is repeatable, so a second attempt makes the same fits in the same order, and each finds its file.
"""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Curves = dict[str, list[float]]

_CURVES = "curves.json"


@dataclass
class Checkpoints:
    folder: Path
    fits: int = 0  # begun in this attempt

    def begin_fit(self, fingerprint: str) -> str:
        """The name of the next fit's file. A file left by other data or another version has another name."""
        self.fits += 1
        return f"fit-{self.fits}-{fingerprint}.safetensors"

    def read(self, name: str) -> bytes | None:
        try:
            return (self.folder / name).read_bytes()
        except FileNotFoundError:
            return None

    def write(self, name: str, content: bytes) -> None:
        """A reader sees the old file or the new one, whole."""
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self.folder / f"{uuid.uuid4().hex}.part"
        draft.write_bytes(content)
        draft.replace(self.folder / name)

    def show(self, curves: Curves, most_epochs: int) -> None:
        live = {"most_epochs": most_epochs, "curves": curves}
        self.write(_CURVES, json.dumps(live).encode())

    def shown(self) -> dict[str, Any] | None:
        """The curves of the fit that is under way."""
        try:
            return dict(json.loads(self.read(_CURVES) or ""))
        except ValueError:  # none yet, or cut short by a power failure
            return None


# Methods and folds know nothing of checkpoints: only the loops that train networks do.
current: ContextVar[Checkpoints | None] = ContextVar("checkpoints", default=None)


@contextmanager
def checkpoints_in(folder: Path) -> Iterator[None]:
    """Networks that are trained inside this block save their state to `folder`, and resume from it."""
    token = current.set(Checkpoints(folder))
    try:
        yield
    finally:
        current.reset(token)
