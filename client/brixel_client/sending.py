"""POSTs files. A large one goes in pieces, and goes on where it broke off, also in a later run."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from brixel_client.connection import BrixelError, Connection, Unreachable
from brixel_client.files import File, fingerprint, written_whole

LARGE = 64 * 2**20
PIECE = 16 * 2**20
_UPLOADS_FIELD = {"file": "uploads", "white": "white_uploads", "dark": "dark_uploads"}

OnBytes = Callable[[int], object]


class Sending:
    """One request's files, by field."""

    def __init__(self, connection: Connection, files: Mapping[str, Sequence[File]]) -> None:
        self._connection = connection
        self._files = [(field, file) for field, group in files.items() for file in group]
        self._large = [pair for pair in self._files if pair[1].size > LARGE and pair[0] in _UPLOADS_FIELD]

    def post(
        self, path: str, fields: Mapping[str, object], on_bytes: OnBytes, key: str | None = None
    ) -> dict[str, Any]:
        """The same `key` gives the first request's resource again."""
        uploads = [(_UPLOADS_FIELD[field], self._upload(file, on_bytes)) for field, file in self._large]
        small = [pair for pair in self._files if pair not in self._large]
        parts: list[tuple[str, tuple[str | None, str | bytes]]] = [
            *((field, (file.name, file.path.read_bytes())) for field, file in small),
            *((field, (None, upload)) for field, upload in uploads),
            *((field, (None, _as_text(value))) for field, value in fields.items() if value is not None),
        ]
        headers = (
            {"Idempotency-Key": hashlib.sha256(repr((key, uploads)).encode()).hexdigest()} if key else {}
        )
        resource: dict[str, Any] = self._connection.request("POST", path, files=parts, headers=headers).json()
        on_bytes(sum(file.size for _, file in small))
        return resource

    def forget(self) -> None:
        """Once the answer is safe: the server then keeps no second copy of the large files."""
        for _, file in self._large:
            if (note := self._note(file)).exists():
                with suppress(BrixelError):  # it expires by itself
                    self._connection.request("DELETE", f"uploads/{note.read_text()}/")
                note.unlink()

    def _upload(self, file: File, on_bytes: OnBytes) -> str:
        upload, reported = self._begun(file), 0
        with file.path.open("rb") as source:
            while upload["sha256"] is None:
                source.seek(upload["offset"])
                if (
                    not (piece := source.read(min(PIECE, file.size - upload["offset"])))
                    and source.tell() < file.size
                ):
                    raise BrixelError("file_changed", f"{file.path} shrank while it was sent. Send it again.")
                upload = self._append(upload, piece)
                on_bytes(upload["offset"] - reported)
                reported = upload["offset"]
        on_bytes(file.size - reported)
        return str(upload["id"])

    def _begun(self, file: File) -> Any:
        note = self._note(file)
        if note.exists():
            try:
                return self._connection.request("GET", f"uploads/{note.read_text()}/").json()
            except Unreachable:
                raise
            except BrixelError:  # it expired, or is another user's
                pass
        upload = self._connection.request(
            "POST", "uploads/", json={"name": file.name, "size": file.size}
        ).json()
        with written_whole(note) as written:
            written.write(upload["id"].encode())
        return upload

    def _append(self, upload: Any, piece: bytes) -> Any:
        headers = {"Upload-Offset": str(upload["offset"]), "Content-Type": "application/offset+octet-stream"}
        try:
            return self._connection.request("PATCH", upload["url"], data=piece, headers=headers).json()
        except BrixelError as error:
            if error.code != "wrong_offset":
                raise
        return self._connection.request("GET", upload["url"]).json()  # part of a broken piece arrived

    def _note(self, file: File) -> Path:
        name = fingerprint([file], str(file.path.absolute()), self._connection.base)
        return user_cache_path("brixel-client", appauthor=False) / "uploads" / name


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ",".join("" if item is None else str(item) for item in value)
    return json.dumps(value) if isinstance(value, bool | dict) else str(value)
