"""The examples in docs/architecture.md, applied to a copy of the code."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
GUIDE = (ROOT / "docs/architecture.md").read_text()

USE = """
import h5py, numpy as np, mlmodels
from pathlib import Path
from tests.mlmodels.orchard import WAVELENGTHS, crops_in, orchard, trained

assert Path(mlmodels.__file__).is_relative_to(Path.cwd())
model, report = trained("ridge", "number")
assert report.metrics.test.r2 > 0.95
assert model.save("ridge.zip", name="ridge") == []

[case] = orchard("number", 1, seed=5)
[crop], cube = crops_in([case]), np.full((28, 30, len(WAVELENGTHS)), 0.03, np.float32)
cube[6:22, 6:18][crop.mask] = crop.values[crop.mask]
with h5py.File("fruit.h5", "w") as file:
    file["cube"], file["wavelengths"] = cube, WAVELENGTHS
[result] = mlmodels.load("ridge.zip").predict("fruit.h5").results
assert abs(result.value - case.label) < 0.5
"""


def insert(path, after, text):
    path.write_text(path.read_text().replace(after, f"{after}\n{text}", 1))


def test_a_method_takes_one_file_and_one_entry_and_a_format_one_reader(tmp_path):
    for package in ("datasets", "mlmodels", "benchmarks", "tests/mlmodels"):
        shutil.copytree(ROOT / package, tmp_path / package)
    method, entry, reader, row = re.findall(r"```(?:python|text)\n(.*?)```", GUIDE, re.S)
    (tmp_path / "mlmodels/methods/ridge.py").write_text(method)
    insert(tmp_path / "mlmodels/registry/spectra.py", "SPECTRAL_METHODS = (", entry)
    (tmp_path / "datasets/readers/hdf5.py").write_text(reader)
    insert(tmp_path / "datasets/readers/__init__.py", "READERS = (", row)
    insert(
        tmp_path / "datasets/readers/__init__.py", "import InputError", "from datasets.readers import hdf5"
    )
    subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, check=True)


def test_the_guide_names_only_files_that_exist():
    named = set(re.findall(r"`((?:datasets|mlmodels|inspection|workers)/[\w/.]+)`", GUIDE))
    missing = {name for name in named if not (ROOT / name).exists()}
    assert missing == {"mlmodels/methods/ridge.py", "datasets/readers/hdf5.py"}
