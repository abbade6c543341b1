"""The CSV of `brixel predict`: a row for each fruit, written as soon as it is answered."""

import csv
from collections.abc import Mapping
from typing import Any, TextIO

from datasets.problems import InputError
from datasets.tables.cells import guarded
from mlmodels.manifest import Manifest

_BOX = ("top", "left", "height", "width")


class ResultsFile:
    def __init__(self, file: TextIO, manifest: Manifest) -> None:
        self._file = file
        trust = [f"probability of {name}" for name in manifest.classes] or ["low", "high"]
        columns = ["input", "position", "sample", "value", *trust, "in_domain", *_BOX, "warnings", "error"]
        self._writer = csv.DictWriter(file, columns)
        self._writer.writeheader()

    def add(self, name: str, answer: Mapping[str, Any] | InputError) -> None:
        """An input with no fruit gets a row too, so that none goes unnoticed."""
        if isinstance(answer, InputError):
            return self._write({"input": name, "error": answer.detail})
        shared = {"input": name, "warnings": " ".join(warning["code"] for warning in answer["warnings"])}
        for result in answer["results"]:
            self._write(
                shared
                | {key: result[key] for key in ("position", "sample", "value", "in_domain")}
                | {
                    f"probability of {label}": share
                    for label, share in (result["probabilities"] or {}).items()
                }
                | dict(zip(("low", "high"), result["interval"] or (), strict=False))
                | (result["box"] or {})
            )
        if not answer["results"]:
            self._write(shared)
        return self._file.flush()

    def _write(self, row: Mapping[str, object]) -> None:
        self._writer.writerow(
            {key: guarded(cell) if isinstance(cell, str) else cell for key, cell in row.items()}
        )
