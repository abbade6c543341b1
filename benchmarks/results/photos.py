"""Default cnn_lstm on real photos, through the HTTP API: five folds by sample, seed 0.

Lemons by Yusuf Emir (github.com/robotduinom/lemon_dataset, MIT). Fish bones from GDXray, by Domingo Mery and
others. Avocados from DeepHS Fruit (Varga, Makowski and Zell), as rendered and labelled in
github.com/ioanaigret/Identifying-Ripe-Fruit-Using-Hyperspectral-Imagery.
"""

import json

from benchmarks.harness import judge
from benchmarks.server import Server, running_server
from tests.real_data import REAL_DATA

FOLDER = REAL_DATA / "photos"
# cnn_lstm chooses nothing by its validation folds, so their figure is a plain cross-validation.
FIVE_FOLDS = {"test_fraction": 0, "folds": 5, "seed": 0}


def main() -> None:
    if not FOLDER.is_dir():
        print(f"Photos: skipped, since there is no {FOLDER}")
        return
    with running_server() as server:
        for name, target in (("lemon", 0.97), ("xray-fishbones", 0.95)):
            server.post("datasets/", name=name)
            for number, path in enumerate(sorted((FOLDER / name).glob("*/*.jpg"))):
                label = json.dumps({"quality": path.parent.name})
                server.post(f"datasets/{name}/scans/", [path], samples=f"F{number}", attributes=label)
            accuracy, found = _validated(server, name, "quality")
            judge(f"{name}: {found}", f"{target:.0%}", accuracy >= target)

        server.post(
            "datasets/", name="avocado", scan_settings={"name_pattern": "{sample}_{timepoint}_{view}"}
        )
        for path in sorted((FOLDER / "avocado").glob("*.jpg")):
            server.post("datasets/avocado/scans/", [path])
        server.post("datasets/avocado/labels/", [FOLDER / "avocado" / "labels.csv"])
        accuracy, found = _validated(server, "avocado", "ripeness")
        judge(f"avocado, both views: {found}", "92%", accuracy >= 0.92)
        print(f"avocado, one view: {_validated(server, 'avocado', 'ripeness', views='apart')[1]}")


def _validated(server: Server, dataset: str, target: str, **options: str) -> tuple[float, str]:
    asked = {"dataset": dataset, "target": target, "method": "cnn_lstm", "options": options}
    model = server.finished(server.post("models/", name=dataset, split=FIVE_FOLDS, **asked))
    figures = model["metrics"]["validation"]
    accuracy = figures["accuracy"]
    return accuracy, f"{accuracy:.1%} of {figures['cases']} cases from {figures['samples']} samples"
