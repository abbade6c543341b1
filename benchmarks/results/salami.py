"""Fat and meat in three real salami cubes, each left out in turn, through the HTTP API.

The cubes and their annotations are from DTU's course 02526 (Dahl and Christensen).
"""

import json
from statistics import fmean

import numpy as np
from PIL import Image
from scipy.io import loadmat
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from benchmarks.harness import judge
from benchmarks.server import Server, running_server
from tests.real_data import REAL_DATA

FOLDER = REAL_DATA / "cubes" / "salami"
DAYS = ("day01", "day13", "day28")


def main() -> None:
    if not FOLDER.is_dir():
        print(f"Salami: skipped, since there is no {FOLDER}")
        return
    marked = {day: _marked_pixels(day) for day in DAYS}
    lda = []
    for day in DAYS:
        spectra, is_fat = map(np.concatenate, zip(*(marked[one] for one in DAYS if one != day), strict=True))
        lda.append(LinearDiscriminantAnalysis().fit(spectra, is_fat).score(*marked[day]))
    with running_server() as server:
        upload(server)
        default, paper = (
            [_accuracy(server, preset, day, len(marked[day][1])) for day in DAYS]
            for preset in ("default", "paper")
        )
    judge(
        f"Salami, stacking: {_in_words(default)}",
        f"above LDA's {_in_words(lda)}",
        fmean(default) > fmean(lda),
    )
    print(f"Salami, stacking with the paper preset: {_in_words(paper)}")


def upload(server: Server) -> None:
    server.post("datasets/", name="salami")
    classes = json.dumps({"green": "fat", "blue": "meat"})
    for day in DAYS:
        scan = server.post("datasets/salami/scans/", [FOLDER / f"multispectral_{day}.mat"], samples=day)
        regions = f"datasets/salami/scans/{scan['id']}/regions/"
        server.post(regions, [FOLDER / f"annotation_{day}.png"], attribute="tissue", classes=classes)


def _marked_pixels(day: str) -> tuple[np.ndarray, np.ndarray]:
    colours = np.array(Image.open(FOLDER / f"annotation_{day}.png").convert("RGB"))
    fat, meat = colours[..., 1] == 255, colours[..., 2] == 255
    return loadmat(FOLDER / f"multispectral_{day}.mat")["immulti"][fat | meat].astype(float), fat[fat | meat]


def _accuracy(server: Server, preset: str, day: str, marked: int) -> float:
    """A marked pixel that lies off the outline that Brixel found counts as wrong."""
    task = {"dataset": "salami", "target": "tissue", "method": "stacking", "options": {"preset": preset}}
    model = server.post("models/", name=preset, **task, split={"kind": "listed", "test_samples": [day]})
    pixels = model["metrics"]["test"]["pixels"]
    return pixels["accuracy"] * pixels["pixels"] / max(marked, pixels["pixels"])


def _in_words(accuracies: list[float]) -> str:
    return f"{fmean(accuracies):.1%} of pixels ({', '.join(f'{one:.1%}' for one in accuracies)})"
