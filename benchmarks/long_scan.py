"""A belt of simulated trays as one large scan, and a sender that costs next to nothing."""

import json
import socket
from collections.abc import Mapping, Sequence
from http.client import HTTPResponse
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from datasets.simulator import simulate_tray

_BOUNDARY = "0f3c9a7be1d24c58a6b7d90e12f4c3ab"


def write_belt(folder: Path, trays: int, interleave: str = "bil") -> list[Path]:
    """105 MB and eight fruit for each tray. The header comes first, then the data, then the references."""
    tray = simulate_tray(0)
    header, data, *references = tray.write(folder, interleave)
    text = header.read_text().replace(f"lines = {len(tray.raw)}", f"lines = {trays * len(tray.raw)}")
    header.write_text(text.replace("interleave = bil", f"interleave = {interleave}"))
    pieces = {"bil": [tray.raw], "bip": [tray.raw.transpose(0, 2, 1)], "bsq": tray.raw.transpose(1, 0, 2)}
    with data.open("wb") as stream:
        for piece in map(np.ascontiguousarray, pieces[interleave]):
            stream.writelines([piece.data] * trays)
    return [header, data, *references]


def send(method: str, url: str, headers: Mapping[str, object], body: Sequence[bytes | Path]) -> Any:
    address = urlsplit(url)
    length = sum(len(piece) if isinstance(piece, bytes) else piece.stat().st_size for piece in body)
    lines = "".join(f"{name}: {value}\r\n" for name, value in {**headers, "Content-Length": length}.items())
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(
            f"{method} {address.path} HTTP/1.1\r\nHost: {address.netloc}\r\n{lines}\r\n".encode()
        )
        for piece in body:
            if isinstance(piece, bytes):
                connection.sendall(piece)
            else:
                with piece.open("rb") as opened:
                    connection.sendfile(opened)
        response = HTTPResponse(connection)
        response.begin()
        return json.loads(response.read())


def send_form(url: str, token: str, files: Sequence[Path], **headers: str) -> Any:
    body: list[bytes | Path] = []
    for file in files:
        head = f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="file"; filename="{file.name}"\r\n\r\n'
        body += [head.encode(), file, b"\r\n"]
    headers |= {
        "Authorization": f"Bearer {token}",
        "Content-Type": f"multipart/form-data; boundary={_BOUNDARY}",
    }
    return send("POST", url, headers, [*body, f"--{_BOUNDARY}--\r\n".encode()])
