"""Local files, under the names that the server knows them by."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

RESULT_MARK = ".brixel."  # in the name of each file that the client writes beside a capture


@dataclass(frozen=True)
class File:
    name: str  # with forward slashes, and with its folders where they say something
    path: Path
    size: int
    changed_ns: int

    @classmethod
    def at(cls, path: Path, name: str | None = None) -> "File":
        status = path.stat()
        return cls(name or path.name, path, status.st_size, status.st_mtime_ns)


def files_in(folder: Path) -> dict[str, File]:
    """By name, which starts with the folder's own, as when it is dropped on the upload page."""
    folder, files = Path(os.path.abspath(folder)), {}  # noqa: PTH100 (a link keeps its name)
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder)
        if RESULT_MARK not in path.name and not any(part.startswith(".") for part in inside.parts):
            with suppress(FileNotFoundError):  # the camera renamed it meanwhile
                if path.is_file():
                    name = (folder.name / inside).as_posix()
                    files[name] = File.at(path, name)
    return files


def fingerprint(files: Iterable[File], *more: object) -> str:
    """Changes when one of the files does."""
    facts = sorted((file.name, file.size, file.changed_ns) for file in files)
    return hashlib.sha256(repr((facts, more)).encode()).hexdigest()


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """The file appears at `path` complete, or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    with draft.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
