"""Default sstn on real cubes of wheat kernels, through the HTTP API: five folds by kernel, seed 0.

The cubes are by Martin Ecarnot and contributors (github.com/martinEcarnot/images_hyperspectrales). Each
variety lay with another face up, so this shows that the model sees shape, not that it knows varieties.
"""

import csv
from statistics import fmean

from sklearn.model_selection import StratifiedKFold

from benchmarks.harness import judge
from benchmarks.server import Server, running_server
from tests.real_data import REAL_DATA

FOLDER = REAL_DATA / "cubes" / "wheat-kernels"


def main() -> None:
    if not FOLDER.is_dir():
        print(f"Wheat kernels: skipped, since there is no {FOLDER}")
        return
    rows = list(csv.DictReader((FOLDER / "labels.csv").read_text().splitlines()))
    codes, varieties = [row["sample"] for row in rows], [row["variety"] for row in rows]
    splits = StratifiedKFold(5, shuffle=True, random_state=0).split(codes, varieties)
    folds = [[codes[row] for row in tested] for _, tested in splits]
    with running_server() as server:
        server.post("datasets/", name="wheat")
        for code in codes:
            server.post("datasets/wheat/scans/", sorted(FOLDER.glob(f"{code}.*")), samples=code)
        server.post("datasets/wheat/labels/", [FOLDER / "labels.csv"])
        sstn, pls = ([_accuracy(server, method, fold) for fold in folds] for method in ("sstn", "pls"))
    judge(f"Wheat kernels, sstn: {_in_words(sstn)}", "90%", fmean(sstn) >= 0.9)
    print(f"Wheat kernels, pls on the mean spectrum alone: {_in_words(pls)}")


def _in_words(accuracies: list[float]) -> str:
    return f"{fmean(accuracies):.1%} right; by fold {', '.join(f'{one:.0%}' for one in accuracies)}"


def _accuracy(server: Server, method: str, tested: list[str]) -> float:
    # The tested model is fitted on all other kernels however many inner folds there are, so two will do.
    split = {"kind": "listed", "test_samples": tested, "folds": 2}
    model = server.post("models/", name=method, dataset="wheat", target="variety", method=method, split=split)
    assert model["metrics"]["test"]["samples"] == len(tested)
    return model["metrics"]["test"]["accuracy"]
