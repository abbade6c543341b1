"""For every method: the server, `brixel predict` and the model card's ONNX example agree."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.labelled_fruit import quietly
from benchmarks.labelled_photos import citrus_cases
from datasets.local_captures import find_captures
from datasets.scans import open_scan
from datasets.segmentation import find_fruit
from datasets.simulator.citrus import simulate_citrus
from mlmodels.cases import TrainingSet
from mlmodels.registry import METHODS
from mlmodels.training import train
from tests.inspection.commands.predicting import brixel_predict
from tests.inspection.orchard import created
from tests.inspection.trays import post
from tests.mlmodels.orchard import TARGETS, crops_in, marked_all_over, orchard, trained, tray_of
from tests.mlmodels.portable.cards import answer_in, examples_in

CITRUS = {"side": 48, "angles": (0, 120, 240)}  # no larger than the square, so nothing is shrunk


def on_cubes(method, kind, folder):
    """The model, its cases, the files of new fruit, and how the card's `answer` is given each of them."""
    cases = orchard(kind, 80)
    scan = tray_of(crops_in(orchard(kind, 4, seed=1)), folder)
    crops = [scan.crop(fruit) for fruit in find_fruit(scan)]

    def ask(answer):
        if method.takes == "spectra":
            return [answer(crop.mean_spectrum()) for crop in crops]
        return [answer(crop.values, crop.mask, crop.usable) for crop in crops]

    cases = list(map(marked_all_over, cases)) if method.takes == "pixels" else cases
    return trained(method.name, kind)[0], cases, sorted(folder.glob("tray.*")), ask


def on_photos(method, kind, folder):
    cases = citrus_cases(range(9), folder, **CITRUS)
    if kind == "number":
        cases = [replace(case, label=float(number)) for number, case in enumerate(cases)]
    options = {"backbone": "squeezenet", "weights": "random", "side": 48, "augment": False, "epochs": 5}
    sides = dict.fromkeys((case.sample for case in cases), "train")
    model, _ = train(TrainingSet(TARGETS[kind], cases, sides), method.name, options, quietly)
    files, views = simulate_citrus(7, **CITRUS).write(folder, "new"), {"rgb": [], "xray": []}
    for scan in (open_scan(find_captures([file])[0]) for file in files):
        views[scan.modality].append(scan.picture(box=find_fruit(scan)[0].box))
    return model, cases, files, lambda answer: [answer(**views)]


def outputs(results, classes):
    return [[one["probabilities"][name] for name in classes] if classes else one["value"] for one in results]


@pytest.mark.parametrize(
    ("method", "kind"),
    [pytest.param(one, kind, id=f"{one.name}-{kind}") for one in METHODS.values() for kind in one.targets],
)
def test_the_server_the_command_and_onnx_agree(method, kind, api, dataset, tmp_path, capsys):
    model, cases, files, ask = (on_photos if method.takes == "views" else on_cubes)(method, kind, tmp_path)
    bundle, classes = tmp_path / "model.zip", model.manifest.classes
    assert model.save(bundle, name="m", cases=cases) == []

    created(post(api, {bundle.name: bundle.read_bytes()}, to="/api/v1/datasets/berries/models/"))
    sent = {file.name: file.read_bytes() for file in files}
    served = outputs(
        created(post(api, sent, to="/api/v1/models/m/predictions/", explain="none"))["results"], classes
    )
    bundle.write_bytes(api.get("/api/v1/models/m/download/").getvalue())
    examples = examples_in(bundle, tmp_path / "unzipped")
    assert served
    assert "model.onnx" in examples[0]

    within = 0.001 * (1 if classes else np.std([case.label for case in cases]))
    offline = outputs(brixel_predict(capsys, bundle, *files)[0]["results"], classes)
    for found in offline, *(ask(answer_in(example, tmp_path / "unzipped")) for example in examples):
        np.testing.assert_allclose(found, served, rtol=0, atol=within, strict=True)
