"""A file as its owner named it, wherever its bytes now lie."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class NamedFile:
    """Readers go by `name`, never by `path`: a store keeps bytes under their hash, far from siblings."""

    name: str  # may hold folders, separated by "/"
    path: Path


@dataclass(frozen=True, eq=False)
class HeldArray(NamedFile):
    """An array in memory that stands in for a .npy file."""

    array: Any
