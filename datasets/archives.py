"""Unpacks a zip in small pieces, within the limits."""

import re
import shutil
import stat
import tempfile
import zipfile
from pathlib import Path
from typing import IO, Any

import chardet

from datasets import limits
from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.readers.stored import decoding

_ENCRYPTED, _UNICODE_NAME = 0x1, 0x800
_NAME_ENCODINGS = ["utf-8", "gb18030", "cp850"]


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def unpack_zip(file: NamedFile, into: Path) -> list[NamedFile]:
    """Entries keep their names, but their bytes go to numbered files, so no entry chooses where it lands.
    A refusal leaves nothing behind."""
    into.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(dir=into))
    try:
        with decoding(file.name, "a zip"), file.path.open("rb") as stream:
            with zipfile.ZipFile(_Capped(stream, file.name)) as archive:
                entries = _checked_entries(file, archive.infolist(), shutil.disk_usage(folder).free)
                unpacked = [NamedFile(name, folder / str(number)) for number, name in enumerate(entries)]
                for target in unpacked:
                    with archive.open(entries[target.name]) as source, target.path.open("wb") as sink:
                        shutil.copyfileobj(source, sink, 256 * limits.KIB)
            return unpacked
    except BaseException:
        shutil.rmtree(folder)
        raise


class _Capped:
    """zipfile reads the whole list of entries, and makes an object of each, before they can be counted."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._stream, self._name = stream, name

    def read(self, size: int = -1) -> bytes:
        if size > limits.MAX_ZIP_DIRECTORY_BYTES:
            raise _too_many_entries(self._name)
        return self._stream.read(size)

    def __getattr__(self, attribute: str) -> Any:
        return getattr(self._stream, attribute)


def _too_many_entries(name: str) -> InputError:
    return InputError("too_large", f"{name} has more than {limits.MAX_ZIP_ENTRIES:,} entries. Split it up.")


def _names(listed: list[zipfile.ZipInfo]) -> list[str]:
    """Windows writes names in its own code page, and macOS in UTF-8, and neither says so."""
    unmarked = {
        entry: entry.orig_filename.partition("\0")[0].encode("cp437")
        for entry in listed
        if not entry.flag_bits & _UNICODE_NAME
    }
    # Each foreign word once: repeats, and the ASCII around them, mislead the guess.
    words = {word for word in re.split(rb"[/._\d -]", b"/".join(unmarked.values())) if not word.isascii()}
    encoding = (
        chardet.detect(b" ".join(sorted(words)), include_encodings=_NAME_ENCODINGS)["encoding"] or "cp850"
    )
    return [
        unmarked[entry].decode(encoding, "replace") if entry in unmarked else entry.filename
        for entry in listed
    ]


def _checked_entries(file: NamedFile, listed: list[zipfile.ZipInfo], free: int) -> dict[str, zipfile.ZipInfo]:
    if len(listed) > limits.MAX_ZIP_ENTRIES:
        raise _too_many_entries(file.name)
    size = sum(entry.file_size for entry in listed)
    believable = max(limits.ZIP_RATIO_FREE_BYTES, limits.MAX_ZIP_RATIO * file.path.stat().st_size)
    for limit, what in (
        (limits.MAX_ZIP_BYTES, "the limit"),
        (believable, "the limit for a zip of its size"),
        (free, "the free disk space"),
    ):
        if size > limit:
            raise InputError(
                "too_large",
                f"{file.name} unpacks to {size:,} bytes, and {what} is {limit:,}. Send the files themselves.",
            )
    entries: dict[str, zipfile.ZipInfo] = {}
    for entry, written in zip(listed, _names(listed), strict=True):
        path = written.replace("\\", "/")
        parts = [part for part in path.split("/") if part not in ("", ".")]
        name = "/".join(parts)
        if path.endswith("/") or "__MACOSX" in parts:
            continue
        faults = {
            "points outside the zip": not parts or ".." in parts or path.startswith("/") or path[1:3] == ":/",
            f"is over {limits.MAX_PATH_LENGTH} characters long": len(name) > limits.MAX_PATH_LENGTH,
            f"is over {limits.MAX_PATH_DEPTH} folders deep": len(parts) > limits.MAX_PATH_DEPTH + 1,
            "is a link": stat.S_ISLNK(entry.external_attr >> 16),
            "is locked with a password": bool(entry.flag_bits & _ENCRYPTED),
            # zipfile expands bzip2 and LZMA with no bound on memory.
            "is not packed with Deflate": entry.compress_type
            not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED),
            "appears twice": name in entries,
        }
        for fault, found in faults.items():
            if found:
                raise InputError(
                    "bad_zip",
                    f"In {file.name}, the entry {path[:100]!r} {fault}. Zip the folder again, plainly.",
                )
        entries[name] = entry
    return entries
