"""Calls a server's API as a script would. The demo and the benchmarks use it."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import requests

from datasets.problems import InputError


class LocalClient:
    def __init__(self, url: str, token: str) -> None:
        self.url, self.token = url, token
        self.session = requests.Session()
        self.session.trust_env = False  # a proxy cannot reach loopback
        self.session.headers["Authorization"] = f"Bearer {token}"

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        """`path` is a URL, or lies under /api/v1/. A refusal is raised as an InputError."""
        response = self.session.request(method, urljoin(f"{self.url}/api/v1/", path), **options)
        if not response.ok:
            raise InputError(response.json()["code"], response.json()["detail"])
        return response

    def get(self, path: str, **query: object) -> Any:
        return self.request("GET", path, params=query).json()

    def post(self, path: str, files: Iterable[Path] = (), wait: float = 3600, **fields: object) -> Any:
        """Sends `files` as `file` in a form with the fields, or the fields alone as JSON."""
        parts = [("file", (file.name, file.read_bytes())) for file in files]
        body = {"files": parts, "data": fields} if parts else {"json": fields}
        return self.request("POST", path, headers={"Prefer": f"wait={wait}"}, **body).json()

    def finished(self, resource: Any, on_progress: Callable[[Any], None] = lambda job: None) -> Any:
        while (job := self.get(resource["job"]))["status"] in ("queued", "running"):
            on_progress(job)
            time.sleep(0.2)
        if job["status"] != "done":
            raise InputError(**job["error"] or {"code": "cancelled", "detail": "The job was cancelled."})
        return self.get(resource["url"])
