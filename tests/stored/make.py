"""Stores a small simulated study as today's code does: `python -m tests.stored.make NAME`.

Add a snapshot whenever the database, the store or a bundle changes its form. Never replace an old one.
"""

import hashlib
import io
import json
import sqlite3
import sys
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.server import running_server
from datasets.simulator import simulate_tray
from datasets.simulator.citrus import CITRUS_PATTERN, simulate_citrus

NETWORK = {"side": 12, "components": 4, "epochs": 8}
ON_TRAYS = {
    "pls": ("brix", {}),
    "auto": ("brix", {}),
    "svm": ("defect", {}),
    "random_forest": ("defect", {"trees": 5}),
    "sam": ("defect", {}),
    "bp": ("brix", {"epochs": 20}),
    "cnn1d": ("defect", {"epochs": 20}),
    "sstn": ("defect", NETWORK | {"patch": 3, "width": 8, "depth": 1}),
    "cnn2d": ("brix", NETWORK),
    "cbam": ("defect", NETWORK),
    "evidence": ("defect", NETWORK),
    "stacking": ("defect", {"trees": 5, "components": 3}),
    "patch_cnn": ("defect", {"epochs": 2, "components": 3}),
}
ON_PHOTOS = {"backbone": "squeezenet", "weights": "random", "side": 32, "hidden": 4, "epochs": 3}
SPLIT = {"folds": 2, "test_fraction": 0.06}


def files_of(write):
    with tempfile.TemporaryDirectory() as folder:
        return {path.name: path.read_bytes() for path in write(folder)}


def send(server, path, files, **fields):
    parts = [("file", file) for file in files.items()]
    return server.request("POST", path, files=parts, data=fields, headers={"Prefer": "wait=600"}).json()


def add_trays(server):
    server.post("datasets/", name="berries")
    sheet = "sample,defect,brix\n"
    for seed in range(1, 4):
        tray = simulate_tray(seed, rows=2, columns=3, bands=12, height=68, width=106)
        codes = [f"T{seed}-{one.position}" for one in tray.fruit]
        files = files_of(lambda folder, tray=tray, seed=seed: tray.write(folder, f"tray{seed}"))
        scan = send(server, "datasets/berries/scans/", files, samples=",".join(codes))
        marks = np.zeros((scan["height"], scan["width"]), np.uint8)
        for code, one in zip(codes, tray.fruit, strict=True):
            sheet += f"{code},{'healthy' if one.label == 'healthy' else 'damaged'},{one.brix:.1f}\n"
            marks[one.box.rows, one.box.columns][one.defect_mask] = 255
        Image.fromarray(marks).save(mask := io.BytesIO(), "PNG")
        fields = {"attribute": "defect", "classes": '{"255": "damaged"}', "unmarked": "healthy"}
        send(server, f"{scan['url']}regions/", {"mask.png": mask.getvalue()}, **fields)
    send(server, "datasets/berries/labels/", {"labels.csv": sheet})
    return scan["id"]


def add_citrus(server):
    server.post("datasets/", name="citrus", scan_settings={"name_pattern": CITRUS_PATTERN})
    for seed in range(12):
        fruit = simulate_citrus(seed, side=40, angles=(0, 180))
        for file in files_of(lambda folder, fruit=fruit, seed=seed: fruit.write(folder, f"C{seed}")).items():
            scan = send(
                server, "datasets/citrus/scans/", dict([file]), attributes=json.dumps({"fly": fruit.label})
            )
    return scan["id"]


def contents(server):
    """What a user would miss if it were lost or changed."""
    found = {}
    for dataset in server.get("datasets/")["results"]:
        scans = server.get(f"{dataset['url']}scans/")["results"]
        labels = server.get(f"{dataset['url']}labels/")["results"]
        found[dataset["name"]] = {
            "fruit": [
                [scan["name"], [[one["sample"], one["box"]] for one in scan["observations"]]]
                for scan in scans
            ],
            "originals": [_digest(server.request("GET", scan["download"]).content) for scan in scans],
            "labels": sorted([one["sample"], one["attribute"], one["value"]] for one in labels),
        }
    return found


def _digest(download):
    if zipfile.is_zipfile(io.BytesIO(download)):
        archive = zipfile.ZipFile(io.BytesIO(download))
        download = b"".join(map(archive.read, sorted(archive.namelist())))
    return hashlib.sha256(download).hexdigest()


def answers(prediction):
    return [list((one["probabilities"] or {"": one["value"]}).values()) for one in prediction["results"]]


def main(name):
    with running_server() as server:
        tray = add_trays(server)
        plans = {method: ("berries", *recipe, tray) for method, recipe in ON_TRAYS.items()}
        plans["cnn_lstm"] = ("citrus", "fly", ON_PHOTOS, add_citrus(server))
        for method, (dataset, target, options, _) in sorted(plans.items()):
            asked = {"dataset": dataset, "target": target, "method": method, "options": options}
            server.post("models/", name=method, split=SPLIT, **asked)
        kept = server.post("models/pls/predictions/", scan=tray)
        with zipfile.ZipFile(Path(__file__).with_name(f"{name}.zip"), "x", zipfile.ZIP_LZMA) as snapshot:
            with closing(sqlite3.connect(server.home / "brixel.sqlite3")) as database:
                database.execute("VACUUM INTO ?", [str(copy := server.home / "copy")])
            snapshot.write(copy, "brixel.sqlite3")
            for path in sorted((server.home / "files").rglob("*")):
                snapshot.write(path, path.relative_to(server.home))
            models = {
                method: {
                    "scan": scan,
                    "answers": answers(server.post(f"models/{method}/predictions/", scan=scan)),
                }
                for method, (*_, scan) in plans.items()
            }
            expected = {"datasets": contents(server), "models": models, "prediction": kept["id"]}
            snapshot.writestr("expected.json", json.dumps(expected))


if __name__ == "__main__":
    main(sys.argv[1])
