"""Tiny simulated trays, and shorthand for sending them to the dataset `berries`."""

import io
import tempfile
import zipfile
from functools import cache

from django.core.files.uploadedfile import SimpleUploadedFile

from datasets.simulator import simulate_tray

SCANS = "/api/v1/datasets/berries/scans/"
QUICK_SSTN = {"epochs": 2, "side": 16}


@cache
def tray(seed=1, rows=2, columns=3, bands=24, **options):
    size = {"height": 60 * rows + 4, "width": 60 * columns + 10}
    return simulate_tray(seed, rows=rows, columns=columns, bands=bands, **size, **options)


def contents(name="tray", seed=1, **options):
    """By file name: the scan's header and data, then the white's, then the dark's."""
    with tempfile.TemporaryDirectory() as folder:
        return {path.name: path.read_bytes() for path in tray(seed, **options).write(folder, name)}


def only(files, prefix):
    return {name: content for name, content in files.items() if name.startswith(prefix)}


def morning(count):
    """Single fruit, with one white and one dark for them all."""
    files = {"notes.txt": b"lamp warmed up"}
    for number in range(1, count + 1):
        files |= only(contents(f"k{number}_24h_front", number, rows=1, columns=1), "k")
    references = contents("morning", rows=1, columns=1)
    return files | only(references, "WHITEREF") | only(references, "DARKREF")


def parts(files):
    return [SimpleUploadedFile(name, content) for name, content in files.items()]


def zipped(files, name="scan.zip"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return {name: buffer.getvalue()}


def post(api, files, to=SCANS, headers=None, **fields):
    return api.post(to, {"file": parts(files), **fields}, format="multipart", headers=headers)


def uploaded(api, files=None, **fields):
    response = post(api, files or contents(), **fields)
    assert response.status_code == 201, response.json()
    return response.json()


def codes(scan):
    return [one["sample"] for one in scan["observations"]]


def failed(scan):
    return [check["code"] for check in scan["checks"]]


def corners(box, margin=0):
    left, top = box["left"] + margin, box["top"] + margin
    right, bottom = box["left"] + box["width"] - margin, box["top"] + box["height"] - margin
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def labelled_trays(count):
    """Each tray's files and codes, and one sheet for them all."""
    trays, sheet = [], "sample,defect,brix\n"
    for seed in range(1, count + 1):
        fruit = {f"T{seed}-{one.position}": one for one in tray(seed).fruit}
        trays.append((contents(f"tray{seed}", seed), ",".join(fruit)))
        sheet += "".join(f"{code},{one.label},{one.brix:.1f}\n" for code, one in fruit.items())
    return trays, sheet
