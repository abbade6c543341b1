"""Which files form one request. The server decides, from their names, as it does for the upload page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from brixel_client.connection import BrixelError, Connection
from brixel_client.files import RESULT_MARK, File, files_in

_STORES_NOTHING = {"Idempotency-Key": ""}
_HEADER_SUFFIXES = (".hdr", ".HDR")


@dataclass(frozen=True)
class Capture:
    name: str
    scan: tuple[File, ...]
    references: tuple[File, ...] = ()
    complete: bool = True  # no reference or view is still to be expected
    problem: BrixelError | None = None
    folder_attribute: str | None = None  # what its folder is a class of

    @property
    def files(self) -> tuple[File, ...]:
        return (*self.scan, *self.references)

    def result_path(self, suffix: str) -> Path:
        return self.scan[0].path.with_name(f"{self.scan[0].path.stem}{RESULT_MARK}{suffix}")


def captures_among(
    connection: Connection, owner: str, files: Mapping[str, File], modality: str | None = None
) -> list[Capture]:
    """`owner` is the path of the dataset or model that they are for."""
    if not files:
        return []
    asked = {"names": list(files)} | ({"modality": modality} if modality else {})
    return [
        Capture(
            one["name"],
            tuple(files[name] for name in one["files"]),
            tuple(files[name] for name in one["references"]),
            one["complete"],
            one["problem"] and BrixelError(**one["problem"]),
            one["folder_attribute"],
        )
        for one in connection.request(
            "POST", f"{owner}captures/", json=asked, headers=_STORES_NOTHING
        ).json()["captures"]
    ]


def with_companions(connection: Connection, owner: str, paths: Sequence[Path]) -> list[File]:
    """The files themselves or a folder's. One file of an ENVI pair brings the other, and references."""
    files: dict[str, File] = {}
    for path in paths:
        files |= files_in(path) if path.is_dir() else {path.name: File.at(path)}
    if len(paths) > len(files) and not any(path.is_dir() for path in paths):
        return [File.at(path, f"{path.absolute().parent.name}/{path.name}") for path in paths]
    given = set(files)
    for folder in {path.parent for path in paths if _is_envi(path)}:
        beside = {path.name: File.at(path) for path in folder.iterdir() if path.is_file()}
        beside = {name: file for name, file in beside.items() if RESULT_MARK not in name}
        for capture in captures_among(connection, owner, beside):
            if given & {file.name for file in capture.scan}:
                files |= {file.name: file for file in capture.files}
    return list(files.values())


def _is_envi(path: Path) -> bool:
    headers = [header for end in _HEADER_SUFFIXES for header in (path.with_suffix(end), Path(f"{path}{end}"))]
    return path.is_file() and any(header.exists() for header in headers)
