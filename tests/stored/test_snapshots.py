"""Homes and bundles that earlier versions stored open whole, and predict the same. All of it is simulated."""

import json
import os
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest

import mlmodels
from benchmarks.server import BRIXEL, running_server
from mlmodels.registry import METHODS
from tests.stored.make import answers, contents

SNAPSHOTS = sorted(Path(__file__).parent.glob("*.zip"))


def expected_in(snapshot):
    return json.loads(zipfile.ZipFile(snapshot).read("expected.json"))


def test_every_method_has_a_stored_model():
    assert {name for snapshot in SNAPSHOTS for name in expected_in(snapshot)["models"]} >= set(METHODS)


@pytest.mark.parametrize("snapshot", SNAPSHOTS, ids=lambda path: path.stem)
def test_a_stored_home_opens_whole_and_its_models_predict_the_same(snapshot, tmp_path):
    expected, home = expected_in(snapshot), tmp_path / "home"
    with zipfile.ZipFile(snapshot) as archive:
        archive.extractall(home, [name for name in archive.namelist() if name != "expected.json"])
    settings = {"BRIXEL_HOME": str(home)}
    with running_server(**settings) as server:
        assert contents(server) == expected["datasets"]
        kept = server.get(f"predictions/{expected['prediction']}/")
        assert answers(kept) == expected["models"]["pls"]["answers"]
        assert server.request("GET", kept["overlay"]).content.startswith(b"\x89PNG")
        for name, model in expected["models"].items():
            again = server.post(f"models/{name}/predictions/", scan=model["scan"])
            np.testing.assert_allclose(answers(again), model["answers"], atol=1e-3, err_msg=name)
            assert server.get(f"models/{name}/")["labels_changed"] in (0, [])
            assert server.get(f"models/{name}/report/")["metrics"]["test"]["cases"] > 0
            bundle = tmp_path / f"{name}.zip"
            bundle.write_bytes(server.request("GET", f"models/{name}/download/").content)
            assert mlmodels.load(bundle).manifest.method == name
    subprocess.run([*BRIXEL, "audit"], env=os.environ | settings, check=True)
