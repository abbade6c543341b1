"""Every import and export of a simulated study, and then of one ten times its size.

The larger is held against ten of the smaller, so a ratio below 1 is growth beyond tenfold.
"""

import csv
import io
import os
import subprocess
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.harness import Timing, timed
from benchmarks.mixtures import mixtures
from benchmarks.served_studies import MASK_CLASSES, add_batch, write_mask, write_sheet, zipped
from benchmarks.server import BRIXEL, Server, running_server
from datasets.simulator import simulate_tray
from datasets.simulator.citrus import CITRUS_PATTERN, write_citrus

_SAMPLES, _BANDS, _TRAYS, _CITRUS = 500, 200, 4, 2

# Each step is timed, and gives how many things it moved. The number beside it is how many there must be.
Steps = Iterator[tuple[str, Callable[[], int], int]]


def _rows(server: Server, path: str, kind: str) -> int:
    content = server.request("GET", path, params={"format": kind}).content
    if kind == "xlsx":
        return zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml").count(b"<row ") - 1
    return sum(1 for _ in csv.reader(io.StringIO(content.decode()))) - 1


def _entries(server: Server, path: str, ending: str) -> int:
    names = zipfile.ZipFile(io.BytesIO(server.request("GET", path).content)).namelist()
    return sum(name.endswith(ending) for name in names)


def _imported(server: Server, dataset: str, kind: str, table: Path) -> int:
    server.post("datasets/", name=dataset)
    assert server.post(f"datasets/{dataset}/{kind}/", [table])["applied"]
    return server.get(f"datasets/{dataset}/samples/", page_size=1)["count"]


def _tables(server: Server, folder: Path, times: int) -> Steps:
    count = _SAMPLES * times
    made = mixtures(count, _BANDS)
    labels = pd.DataFrame({"sample": [f"F{at}" for at in range(count)], "Brix": made.targets.round(1)})
    labels["variety"] = [f"variety {at % 5}" for at in range(count)]
    labels.to_csv(folder / "labels.csv", index=False)
    labels.to_excel(folder / "labels.xlsx", index=False)
    spectra = pd.DataFrame(made.spectra.round(5), columns=made.wavelengths_nm.round(1))
    labels.join(spectra).to_csv(folder / "spectra.csv", index=False)
    for kind in ("csv", "xlsx"):
        sheet = folder / f"labels.{kind}"
        yield f"Import labels, {kind}", partial(_imported, server, kind, "labels", sheet), count
    yield "Import spectra", partial(_imported, server, "table", "spectra", folder / "spectra.csv"), count

    model = server.post("models/", name="brix", dataset="table", target="Brix", method="pls")
    run: dict[str, Any] = {}

    def predict_all() -> int:
        run.update(server.post("models/brix/runs/"))
        return server.get(run["results"], page_size=1)["count"]

    yield "Predict a dataset", predict_all, count
    lists = {name: f"datasets/table/{name}/" for name in ("samples", "labels", "spectra", "observations")}
    for name, path in (lists | {"predictions": run["results"]}).items():
        for kind in ("csv", "xlsx"):
            yield f"Export {name}, {kind}", partial(_rows, server, path, kind), count
    yield "Archive of a table", partial(_entries, server, "datasets/table/archive/", "spectra.csv"), 2

    report = server.get(f"{model['url']}report/")
    urls = [*(plot["url"] for plot in report["plots"]), *report["tables"].values()]
    yield "Report files", lambda: sum(bool(server.request("GET", url).content) for url in urls), len(urls)
    bundle = folder / "brix.zip"
    download = partial(server.request, "GET", "models/brix/download/")
    yield (
        "Download a bundle",
        lambda: bundle.write_bytes(download().content) and zipfile.is_zipfile(bundle),
        1,
    )
    yield "Upload a bundle", lambda: server.post("datasets/table/models/", [bundle])["version"], 2


def _scans(server: Server, folder: Path, times: int) -> Steps:
    count, masks = _TRAYS * times, []
    for seed in range(count):
        tray = simulate_tray(seed, rows=2, columns=4, height=100, width=200, bands=64)
        tray.write(folder / "trays", f"tray{seed}")
        masks.append(write_mask(tray, folder / f"tray{seed}.png"))
    trays = zipped(folder / "trays")
    write_citrus(folder / "citrus", _CITRUS * times)
    (folder / "citrus" / "labels.csv").unlink()
    photos = zipped(folder / "citrus")
    server.post("datasets/", name="trays")
    server.post("datasets/", name="citrus", scan_settings={"name_pattern": CITRUS_PATTERN})

    def fruit_in(dataset: str, archive: Path, **fields: object) -> int:
        add_batch(server, dataset, archive, **fields)
        return server.get(f"datasets/{dataset}/observations/", page_size=1)["count"]

    def marked() -> int:
        added = server.post("datasets/trays/regions/", masks, attribute="tissue", classes=MASK_CLASSES)
        return sum(bool(one["scan"]) for one in added["results"])

    yield "Import a zip of trays", partial(fruit_in, "trays", trays, samples="auto"), 8 * count
    yield "Import a zip of photos", partial(fruit_in, "citrus", photos), 12 * _CITRUS * times
    yield "Import regions", marked, count
    yield "Archive of trays", partial(_entries, server, "datasets/trays/archive/", ".raw"), 3 * count


def _keeping(server: Server, folder: Path, times: int) -> Steps:
    def status(home: Path, *command: object) -> int:
        environment = os.environ | {"BRIXEL_HOME": str(home)}
        return subprocess.call([*BRIXEL, *map(str, command)], env=environment, stdout=subprocess.DEVNULL)

    yield "Back up", partial(status, server.home, "backup", folder / "backup"), 0
    yield "Back up again", partial(status, server.home, "backup", folder / "backup"), 0
    yield "Restore", partial(status, folder / "restored", "restore", folder / "backup"), 0
    yield "Audit what was restored", partial(status, folder / "restored", "audit"), 0


def _study(times: int) -> Iterator[tuple[str, float]]:
    with tempfile.TemporaryDirectory() as folder, running_server() as server:
        # Waits for the worker to start.
        _imported(
            server, "first", "labels", write_sheet(Path(folder, "one.csv"), [("sample", "a"), ("A", 1)])
        )
        for steps in (_tables, _scans, _keeping):
            for work, step, expected in steps(server, Path(folder), times):
                seconds, found = timed(step)
                assert found == expected, (work, found, expected)
                yield work, seconds


def measure() -> Iterator[Timing]:
    usual = dict(_study(1))
    for work, seconds in _study(10):
        yield Timing(work, usual[work])
        yield Timing("  ten times as much", seconds, 10 * usual[work])
