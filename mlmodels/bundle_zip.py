"""Opens a bundle's zip, which may be damaged or a stranger's. Light."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pydantic import ValidationError

from datasets.limits import GIB, MIB
from datasets.problems import InputError
from mlmodels.manifest import FORMAT_VERSION, Manifest
from mlmodels.registry import method_named

MANIFEST, WEIGHTS, CARD = "manifest.json", "weights.safetensors", "README.md"
_MOST_BYTES = {MANIFEST: 8 * MIB, WEIGHTS: 2 * GIB}
_MOST_EXPANSION = 200  # of the whole file; weights hardly compress, so more than this is a zip bomb


def read_manifest(path: Path) -> Manifest:
    given = json.loads(read_member(path, MANIFEST))
    if given["format_version"] > FORMAT_VERSION:
        raise InputError(
            "newer_bundle", f"This bundle has format {given['format_version']}. Update Brixel to read it."
        )
    manifest = Manifest.model_validate(given)
    method_named(manifest.method).parse_options(manifest.options)
    return manifest


def read_member(path: Path, name: str) -> bytes:
    with _member(path, name) as (member, size):
        return member.read(size)  # the stated size bounds what is unpacked, even if it is a lie


def require_whole_weights(path: Path) -> None:
    """In flat memory. zipfile compares the checksum once it reaches the end."""
    with _member(path, WEIGHTS) as (member, _):
        while member.read(MIB):
            pass


@contextmanager
def _member(path: Path, name: str) -> Iterator[tuple[IO[bytes], int]]:
    with zipfile.ZipFile(path) as archive:
        # Unzipping a bundle and zipping its folder again puts every file one level down.
        found = [entry for entry in archive.infolist() if entry.filename.rpartition("/")[2] == name]
        if len(found) != 1:
            raise ValueError(f"it holds {'more than one' if found else 'no'} {name}")
        [entry] = found
        if entry.file_size > min(_MOST_BYTES[name], _MOST_EXPANSION * path.stat().st_size):
            raise ValueError(f"{name} is too large")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{name} is packed in an unusual way")
        with archive.open(entry) as member:
            yield member, entry.file_size


@contextmanager
def refusing_damage(path: Path, name: str = "") -> Iterator[None]:
    """A damaged file can fail in any of four libraries, in any way, and the advice is always the same."""
    if not path.is_file():
        raise InputError("file_not_found", f"There is no bundle at {path}.")
    try:
        yield
    except (MemoryError, PermissionError):
        raise
    except Exception as error:
        is_newer = isinstance(error, InputError) and error.code in ("newer_bundle", "unknown_method")
        if is_newer or type(error).__name__ == "OutOfMemoryError":  # torch's, which is not imported here
            raise
        raise InputError(
            "bad_bundle",
            f"{name or path.name} is not a sound Brixel bundle ({_cause(error)}). "
            "Download it again, or update Brixel.",
        ) from error


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        fault = error.errors()[0]
        return f"{'.'.join(map(str, fault['loc'])) or 'its manifest'}: {fault['msg']}"[:200]
    return " ".join(str(error).split()).strip('"')[:200]
