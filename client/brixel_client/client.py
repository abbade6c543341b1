"""One call for each thing that a script does with a Brixel server."""

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

import requests
from tqdm import tqdm

from brixel_client.captures import Capture, captures_among, with_companions
from brixel_client.connection import BrixelError, Connection
from brixel_client.files import File, files_in, written_whole
from brixel_client.results import Prediction, Row, rows_of
from brixel_client.sending import Sending

Resource = dict[str, Any]
Local = str | Path
_UNFINISHED = ("queued", "running")


def path_of(kind: str, name: str) -> str:
    return f"{kind}/{quote(name, safe='@')}/"


class Client:
    """`url` and `token` default to BRIXEL_URL and BRIXEL_TOKEN. A refusal is raised as a `BrixelError`."""

    def __init__(
        self, url: str | None = None, token: str | None = None, *, progress: bool = False, retries: int = 8
    ) -> None:
        url, token = url or os.environ.get("BRIXEL_URL"), token or os.environ.get("BRIXEL_TOKEN")
        if not url or not token:
            raise BrixelError(
                "no_server", "Give the server's address and a token, or set BRIXEL_URL and BRIXEL_TOKEN."
            )
        self.connection, self._progress = Connection(url, token, retries), progress

    def get(self, path: str, **query: Any) -> Any:
        """Any GET of the API, by its path under /api/v1/ or its URL."""
        return self.connection.request("GET", path, params=query).json()

    def post(self, path: str, **fields: object) -> Any:
        """Any POST of the API, as JSON."""
        return self.connection.request("POST", path, json=fields).json()

    def list(self, path: str, **filters: Any) -> Iterator[Resource]:
        """Every row of a paged list, such as `datasets/berries/samples/`."""
        page = self.get(path, page_size=1000, **filters)
        yield from page["results"]
        while page["next"]:
            page = self.get(page["next"])
            yield from page["results"]

    def dataset(self, name: str, **scan_settings: object) -> Resource:
        """The dataset of this name, which is created if there is none, and takes any settings given."""
        try:
            found: Resource = self.get(path_of("datasets", name))
        except BrixelError as error:
            if error.status != 404:
                raise
            return dict(self.post("datasets/", name=name, scan_settings=scan_settings))
        if not scan_settings:
            return found
        change = {"scan_settings": scan_settings}
        return dict(self.connection.request("PATCH", found["url"], json=change).json())

    def upload(self, dataset: str, *paths: Local, **fields: object) -> Resource:
        """One capture. `fields` are those of the API, such as `samples` and `view`."""
        return self._send_capture(path_of("datasets", dataset), "scans/", paths, fields)

    def upload_folder(self, dataset: str, folder: Local, **fields: Any) -> Sequence[Resource]:
        """Every capture in a folder, each once however often this is called.

        One that is refused stops no other, and all refusals are raised together at the end.
        """
        self.dataset(dataset)
        owner, queued, scans = path_of("datasets", dataset), [], []
        captures = self._captures(owner, folder, fields)
        if len(captures) > 1 and fields.get("samples") not in (None, "auto"):
            raise BrixelError("several_captures", f"These are {len(captures)} scans, and codes are for one.")
        refusals: dict[str, BrixelError] = {}
        with self._bytes_bar("Uploading", [file for one in captures for file in one.files]) as bar:
            for capture in captures:
                with _noted(refusals, capture.name):
                    sending = sending_of(self.connection, capture)
                    labelled = {"folder_attribute": capture.folder_attribute} | fields
                    queued.append(sending.post(f"{owner}scans/", labelled, bar.update))
                    sending.forget()
        for scan in tqdm(queued, "Finding fruit", unit="scan", disable=not self._progress):
            with _noted(refusals, scan["name"]):
                scans.append(self.wait(scan, quietly=True))
        _raise_together(refusals, len(captures))
        return scans

    def import_labels(self, dataset: str, table: Local, **options: object) -> Resource:
        return self._import(dataset, "labels/", table, options)

    def import_spectra(self, dataset: str, table: Local, **options: object) -> Resource:
        self.dataset(dataset)
        return self._import(dataset, "spectra/", table, options)

    def train(
        self,
        name: str,
        dataset: str,
        target: str,
        method: str | None = None,
        *,
        wait: bool = True,
        **more: object,
    ) -> Resource:
        """`more` may hold `options`, `split` and `target_kind`. With no method, the server chooses one."""
        model: Resource = self.post(
            "models/", name=name, dataset=dataset, target=target, method=method, **more
        )
        return self.wait(model) if wait else model

    def wait(self, resource: Mapping[str, Any], *, quietly: bool = False) -> Resource:
        """A slow call's resource, once it is done. If it failed, its cause is raised."""
        if resource["status"] == "done":
            return dict(resource)
        started, shown = time.monotonic(), "{percentage:3.0f}%|{bar:20}| {elapsed} {desc}"
        with tqdm(total=1, bar_format=shown, disable=quietly or not self._progress) as bar:
            while (job := self.get(resource["job"]))["status"] in _UNFINISHED:
                bar.n = job["progress"]
                bar.set_description_str(job["message"] or "Waiting for a worker")
                time.sleep(min(0.02 + (time.monotonic() - started) / 20, 1))
            if job["status"] != "done":
                raise BrixelError(**job["error"] or {"code": "cancelled", "detail": "The job was cancelled."})
            bar.n = 1
        return dict(self.get(resource["url"]))

    def results(self, model: str) -> Sequence[Row]:
        """A trained model's answer for each fruit of its study, with the label and the side of the split."""
        return rows_of(self.connection.request("GET", f"{path_of('models', model)}report/cases.csv").content)

    def predict(self, model: str, *paths: Local, **fields: object) -> Prediction:
        """A capture, one fruit's views or a table. `fields` are the API's, such as `explain` and `scan`."""
        return Prediction(self._send_capture(path_of("models", model), "predictions/", paths, fields))

    def predict_folder(self, model: str, folder: Local, **fields: Any) -> Iterator[Prediction]:
        """One prediction for each capture, or each fruit's views. Refusals are raised together at the end."""
        owner = path_of("models", model)
        refusals: dict[str, BrixelError] = {}
        captures = self._captures(owner, folder, fields)
        with self._bytes_bar("Predicting", [file for one in captures for file in one.files]) as bar:
            for capture in captures:
                with _noted(refusals, capture.name):
                    sending = sending_of(self.connection, capture)
                    answer = self.wait(sending.post(f"{owner}predictions/", fields, bar.update), quietly=True)
                    sending.forget()
                    yield Prediction(answer)
        _raise_together(refusals, len(captures))

    def download(self, model: str, to: Local | None = None) -> Path:
        """A model's bundle, by default as NAME.zip in the working folder."""
        target = Path(to or ".")
        return self.save(
            f"{path_of('models', model)}download/", target / f"{model}.zip" if target.is_dir() else target
        )

    def save(self, url: str, to: Local) -> Path:
        """Any file of the server's, such as a heat map's `image`."""
        with self.connection.request("GET", url, stream=True) as response, written_whole(Path(to)) as file:
            size = int(response.headers.get("Content-Length", 0))
            with tqdm(
                desc="Downloading", total=size, unit="B", unit_scale=True, delay=1, disable=not self._progress
            ) as bar:
                try:
                    for piece in response.iter_content(2**20):
                        bar.update(file.write(piece))
                except requests.RequestException as error:
                    raise self.connection.unreachable(error) from error
        return Path(to)

    def _send_capture(
        self, owner: str, call: str, paths: Sequence[Local], fields: Mapping[str, Any]
    ) -> Resource:
        files = {"file": with_companions(self.connection, owner, [Path(path) for path in paths])}
        for field in {"white", "dark", "rgb", "xray"} & set(fields):
            given = [fields[field]] if isinstance(fields[field], str | Path) else fields[field]
            files[field] = [File.at(Path(path)) for path in given]
        return self._send(owner + call, files, {name: fields[name] for name in fields if name not in files})

    def _import(self, dataset: str, call: str, table: Local, options: Mapping[str, object]) -> Resource:
        return self._send(path_of("datasets", dataset) + call, {"file": [File.at(Path(table))]}, options)

    def _send(self, path: str, files: Mapping[str, Sequence[File]], fields: Mapping[str, object]) -> Resource:
        sending = Sending(self.connection, files)
        with self._bytes_bar("Uploading", [file for group in files.values() for file in group]) as bar:
            resource = sending.post(path, fields, bar.update)
        sending.forget()
        return self.wait(resource)

    def _captures(self, owner: str, folder: Local, fields: Mapping[str, Any]) -> Sequence[Capture]:
        if not Path(folder).is_dir():
            raise BrixelError("no_folder", f"There is no folder {folder}.")
        if found := captures_among(self.connection, owner, files_in(Path(folder)), fields.get("modality")):
            return found
        raise BrixelError("no_scan", f"{folder} holds no scan that Brixel reads.")

    def _bytes_bar(self, doing: str, files: Sequence[File]) -> "tqdm[Any]":
        total = sum(file.size for file in files)
        return tqdm(desc=doing, total=total, unit="B", unit_scale=True, delay=0.5, disable=not self._progress)


def sending_of(connection: Connection, capture: Capture) -> Sending:
    if capture.problem:
        raise capture.problem
    return Sending(connection, {"file": capture.files})


@contextmanager
def _noted(refusals: dict[str, BrixelError], name: str) -> Iterator[None]:
    """Notes a refusal of this one capture. What would stop them all is raised."""
    try:
        yield
    except BrixelError as error:
        if not error.is_about_the_input:
            raise
        refusals[name] = error


def _raise_together(refusals: Mapping[str, BrixelError], count: int) -> None:
    if refusals:
        causes = "".join(f"\n{name}: {error.detail}" for name, error in refusals.items())
        first = next(iter(refusals.values()))
        raise BrixelError(first.code, f"{len(refusals)} of {count} were refused.{causes}", first.status)
