"""Importing 12,000 simulated spectra of 300 bands through the API, and then ten times as many."""

import sqlite3
import tempfile
import time
from contextlib import closing
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Timing, side_by_side
from benchmarks.server import running_server

ROWS, BANDS = 12_000, 300


def write_table(path: Path, rows: int) -> Path:
    random = np.random.default_rng(0)
    with path.open("w") as file:
        file.write(f"sample,variety,brix,{','.join(map(str, range(400, 400 + 2 * BANDS, 2)))}\n")
        line = "fruit%06d,variety %d,%.1f" + ",%.6f" * BANDS + "\n"
        for at in range(rows):
            file.write(line % (at, at % 5, random.normal(12, 2), *random.random(BANDS).tolist()))
    return path


def measure() -> list[Timing]:
    with tempfile.TemporaryDirectory() as folder, running_server() as server:
        table, numbers = write_table(Path(folder, "spectra.csv"), ROWS), count()

        def brixel(path: Path = table) -> str:
            name = server.post("datasets/", name=f"table{next(numbers)}")["name"]
            assert server.post(f"datasets/{name}/spectra/", [path])["applied"]
            return name

        def pandas() -> Path:
            database = Path(folder, f"pandas{next(numbers)}.sqlite3")
            with closing(sqlite3.connect(database)) as connection:
                pd.read_csv(table).to_sql("spectra", connection, index=False)
            return database

        name, code = brixel(), f"fruit{ROWS - 1:06}"
        with closing(sqlite3.connect(pandas())) as connection:
            theirs = connection.execute("select * from spectra where sample = ?", [code]).fetchone()
        spectrum, sample = (
            server.get(f"datasets/{name}/{what}/", sample=code)["results"][0]
            for what in ("spectra", "samples")
        )
        assert server.get(f"datasets/{name}/spectra/")["count"] == ROWS
        assert sample["attributes"] == {"variety": theirs[1], "brix": theirs[2]}
        np.testing.assert_allclose(spectrum["values"], theirs[3:], rtol=1e-6)

        small = side_by_side("Import 12,000 × 300 spectra, against pandas", brixel, pandas, target=1 / 5)
        large = write_table(Path(folder, "more.csv"), 10 * ROWS)
        start = time.perf_counter()
        brixel(large)
        seconds = time.perf_counter() - start
    return [
        small,
        Timing("Ten times the rows, against ten such imports", seconds, 10 * small.brixel_seconds, 0.8),
    ]
