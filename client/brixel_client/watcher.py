"""Sends each capture that appears in a folder, once, and saves its results beside it.

The result file is the only state. It is written last, and a request that is repeated after a crash carries
the key of the first, so nothing is lost or doubled when either side restarts.
"""

import json
import logging
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from brixel_client.captures import Capture, captures_among
from brixel_client.client import Client, path_of, sending_of
from brixel_client.completeness import is_cut_short
from brixel_client.connection import BrixelError
from brixel_client.files import File, files_in, fingerprint, written_whole
from brixel_client.results import Prediction, write_csv
from brixel_client.sending import Sending

logger = logging.getLogger(__name__)
_LONGEST_PAUSE = 30
_MOST_FAULTS = 3  # of the server's, on one capture; then the captures behind it get their turn


@dataclass
class Watcher:
    """With both `dataset` and `model`, the model is asked about the scan that the dataset has stored."""

    client: Client
    folder: Path
    dataset: str | None = None
    model: str | None = None
    settle: float = 2  # seconds for which a capture's files must stay unchanged
    patience: float = 60  # after which one that still lacks a reference, a view or bytes is sent as it is
    _still_since: dict[File, float] = field(default_factory=dict)
    _faults: Counter[str] = field(default_factory=Counter)
    _waiting: list[Capture] = field(default_factory=list)

    def run(self, *, once: bool = False) -> None:
        """Until interrupted or, with `once`, until nothing is left to send."""
        if not self.folder.is_dir():
            raise BrixelError("no_folder", f"There is no folder {self.folder}.")
        pause = usual = min(0.5, max(0.05, self.settle / 2))
        while True:
            try:
                self.step()
                if once and not self._waiting:
                    return
                pause = usual
            except (BrixelError, OSError) as error:
                if isinstance(error, BrixelError) and error.status in (401, 403, 404):
                    raise
                pause = min(2 * pause, _LONGEST_PAUSE)
                logger.warning("%s Trying again in %.0f s.", error, pause)
            time.sleep(pause)

    def step(self) -> None:
        files, now = files_in(self.folder), time.monotonic()
        if set(files.values()) != set(self._still_since):
            owner = path_of("datasets", self.dataset) if self.dataset else path_of("models", self.model or "")
            found = captures_among(self.client.connection, owner, files)
            self._waiting = [capture for capture in found if not self._is_done(capture)]
            self._still_since = {file: self._still_since.get(file, now) for file in files.values()}
        for capture in sorted(self._waiting, key=lambda capture: capture.scan[0].changed_ns):
            try:
                if self._is_ready(capture, now):
                    self._deal_with(capture)
                    self._waiting.remove(capture)
            except (PermissionError, FileNotFoundError) as error:  # on Windows, the camera holds it open
                logger.info("%s has to wait: %s", capture.name, error)

    def _is_ready(self, capture: Capture, now: float) -> bool:
        still = now - max(self._still_since[file] for file in capture.files)
        # An earlier capture may have taken a while, and this one changed meanwhile.
        if still < self.settle or any(File.at(file.path, file.name) != file for file in capture.files):
            return False
        is_whole = capture.complete and not capture.problem and not is_cut_short(capture.files)
        return is_whole or still >= self.patience

    def _is_done(self, capture: Capture) -> bool:
        """A new day's white does not redo old scans, but one that failed is redone when any file changes."""
        try:
            saved = json.loads(capture.result_path("json").read_bytes())
        except (FileNotFoundError, ValueError):
            return False
        if saved.get("error") or saved.get("scan", {}).get("checks"):
            return saved.get("all_files") == self._fingerprint(capture.files)
        return saved.get("scan_files") == self._fingerprint(capture.scan)

    def _fingerprint(self, files: tuple[File, ...]) -> str:
        """By bare names, so that renaming the watched folder redoes nothing."""
        return fingerprint(File(file.path.name, file.path, file.size, file.changed_ns) for file in files)

    def _deal_with(self, capture: Capture) -> None:
        saved: dict[str, Any] = {
            "capture": capture.name,
            "scan_files": self._fingerprint(capture.scan),
            "all_files": self._fingerprint(capture.files),
        }
        sending = None
        try:
            sending = sending_of(self.client.connection, capture)
            key = fingerprint(capture.files, self.dataset, self.model)
            if self.dataset:
                path = f"{path_of('datasets', self.dataset)}scans/"
                saved["scan"] = self.client.wait(sending.post(path, {}, _unseen, key))
            if self.model:
                source = Sending(self.client.connection, {}) if self.dataset else sending
                fields = {"scan": saved["scan"]["id"]} if self.dataset else {"keep_input": False}
                path = f"{path_of('models', self.model)}predictions/"
                saved["prediction"] = self.client.wait(source.post(path, fields, _unseen, f"{key} answer"))
                self._save_pictures(capture, Prediction(saved["prediction"]))
        except BrixelError as error:
            self._faults[capture.name] += error.status == 500
            if not error.is_about_the_input and self._faults[capture.name] < _MOST_FAULTS:
                raise
            saved["error"] = {"code": error.code, "detail": error.detail}
        with written_whole(capture.result_path("json")) as file:
            file.write(json.dumps(saved, indent=1, ensure_ascii=False).encode())
        if sending:
            sending.forget()
        logger.log(
            logging.WARNING if "error" in saved else logging.INFO, "%s: %s", capture.name, _summary(saved)
        )

    def _save_pictures(self, capture: Capture, prediction: Prediction) -> None:
        write_csv(prediction.rows(), capture.result_path("csv"))
        if prediction["overlay"]:
            self.client.save(prediction["overlay"], capture.result_path("png"))


def _unseen(count: int) -> None:
    pass


def _summary(saved: Mapping[str, Any]) -> str:
    if "error" in saved:
        return str(saved["error"]["detail"])
    if answer := saved.get("prediction"):
        values = [result["value"] for result in answer["results"]]
        said, notes = (
            ", ".join(f"{one:.4g}" if isinstance(one, float) else one for one in values),
            answer["warnings"],
        )
    else:
        said, notes = f"stored, with {len(saved['scan']['observations'])} fruit", saved["scan"]["checks"]
    return " ".join([f"{said}.", *(note["detail"] for note in notes)])
