"""The recipes in docs/scripts.md run as written."""

import csv
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PYTHON, COMMAND, CURL = re.findall(
    r"```(?:python|sh)\n(.*?)```", (ROOT / "docs/scripts.md").read_text(), re.S
)
RUNS = {
    "python": [sys.executable, "-c", PYTHON],
    "command": ["bash", "-ec", f'brixel-client() {{ {sys.executable} -m brixel_client "$@"; }}\n{COMMAND}'],
    "curl": ["bash", "-ec", CURL],
}


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("recipe", RUNS)
def test_a_recipe_goes_from_scans_to_answers_and_a_bundle(recipe, brixel, lab, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "client"))
    subprocess.run(RUNS[recipe], check=True)
    assert len(rows(lab / "study.csv")) == 18
    answers = (
        json.loads((lab / "answers.json").read_text())["results"]
        if recipe == "curl"
        else rows(lab / "answers.csv")
    )
    expected = [result["value"] for result in brixel.predict("sugar", "new").results]
    assert [float(one["value"]) for one in answers] == pytest.approx(expected)
    assert len(expected) == 6
    assert "manifest.json" in zipfile.ZipFile(lab / "sugar.zip").namelist()


def test_the_client_imports_nothing_of_the_server(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "client"))
    listing = "import sys, brixel_client.command; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", listing], text=True).split())
    assert not loaded & {"torch", "django", "numpy", "datasets", "mlmodels", "inspection", "workers"}
