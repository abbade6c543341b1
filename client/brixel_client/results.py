"""Answers as rows of a table."""

import csv
import io
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from brixel_client.files import written_whole

Row = dict[str, Any]


class Prediction(dict[str, Any]):
    """The API's answer, as it came."""

    @property
    def results(self) -> list[dict[str, Any]]:
        return list(self["results"])

    def rows(self) -> list[Row]:
        """One flat row for each fruit, ready for `pandas.DataFrame` or `write_csv`."""
        rows = []
        for result in self.results:
            row = {"input": self["input"], "model": self["model"]}
            row |= {name: result[name] for name in ("position", "sample", "value", "in_domain")}
            row |= dict(zip(("low", "high"), result["interval"] or (), strict=False))
            row |= {f"p({name})": chance for name, chance in (result["probabilities"] or {}).items()}
            rows.append(row | {name: value for name, value in result.items() if isinstance(value, float)})
        return rows


def rows_of(table: bytes) -> list[Row]:
    """A CSV of the server's. A column is numbers if all of it is, save the codes."""
    rows: list[Row] = list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"), newline="")))
    for name in set(rows[0] if rows else ()) - {"sample"}:
        with suppress(ValueError):
            for row, number in zip(
                rows, [float(row[name]) if row[name] else None for row in rows], strict=True
            ):
                row[name] = number
    return rows


def csv_text(rows: Sequence[Mapping[str, object]]) -> str:
    text, columns = io.StringIO(), list(dict.fromkeys(name for row in rows for name in row))
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_never_a_formula, columns))
    writer.writerows([_never_a_formula(row.get(name)) for name in columns] for row in rows)
    return text.getvalue()


def write_csv(rows: Sequence[Mapping[str, object]], path: str | Path) -> None:
    with written_whole(Path(path)) as file:
        file.write(csv_text(rows).encode("utf-8-sig"))  # the mark tells Excel that it is UTF-8


def _never_a_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
