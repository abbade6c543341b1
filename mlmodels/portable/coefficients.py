"""A linear model as a table of coefficients, with the few steps that come before them."""

import csv
import io
from dataclasses import dataclass
from typing import Any

import numpy as np
from torch import nn

from mlmodels.chemometrics.layers import Absorbance, Linear, Msc, Pick, Scale, Snv, VectorNorm
from mlmodels.chemometrics.operators import Floats
from mlmodels.chemometrics.predictor import SpectralPredictor
from mlmodels.manifest import Manifest

COEFFICIENTS, FILTER = "coefficients.csv", "filter.csv"
_AFFINE = Pick | Scale | Linear
_SCATTER = {
    Snv: "x = (x - x.mean()) / x.std()  # SNV",
    VectorNorm: "x = x / np.linalg.norm(x)",
    Msc: "slope, offset = np.polyfit(table[1:, -1], x, 1)  # MSC\nx = (x - offset) / slope",
}


@dataclass(frozen=True)
class Coefficients:
    files: dict[str, bytes]
    recipe: str  # Python that goes from `spectrum` to its `answer`


def coefficients_of(predictor: nn.Module, manifest: Manifest) -> Coefficients | None:
    """None unless the model is linear in the corrected spectrum. All else is multiplied into the table."""
    if not isinstance(predictor, SpectralPredictor) or len(predictor.branches) > 1:
        return None
    chain: list[Any] = list(predictor.branches[0].children())
    bands = np.arange(manifest.accepts.bands)
    while isinstance(chain[0], Pick):
        bands = bands[chain.pop(0).bands.numpy()]
    files, steps, references = {}, [], {}
    if isinstance(chain[0], Absorbance):
        steps.append(f"x = -np.log10(np.maximum(x, {float(chain.pop(0).floor)!r}))  # absorbance")
    if len(chain) > 1 and isinstance(chain[0], Linear) and type(chain[1]) in _SCATTER:
        if (matrix := chain.pop(0).weight).shape != (len(bands), len(bands)):
            return None
        files[FILTER] = _csv(matrix.tolist())
        steps.append(f'x = x @ np.loadtxt("{FILTER}", delimiter=",")  # Savitzky-Golay')
    if type(scatter := chain[0]) in _SCATTER:
        steps.append(_SCATTER[type(chain.pop(0))])
        references = {"reference": scatter.reference.tolist()} if isinstance(scatter, Msc) else {}
    if not all(isinstance(layer, _AFFINE) for layer in chain):
        return None

    intercept, slopes = _folded([*chain, *[predictor.calibration] * bool(manifest.classes)], len(bands))
    if line := manifest.correction:
        intercept, slopes = line.slope * intercept + line.bias, line.slope * slopes
    kept = np.unique(bands)  # a few-band model reads some twice, as stand-ins that have no weight
    slopes, grid = (kept[:, None] == bands) @ slopes, manifest.accepts.grid
    names = [f"coefficient for {' '.join(name.split())}" for name in manifest.classes] or ["coefficient"]
    wavelengths = [""] * len(kept) if grid is None else grid[kept].tolist()
    rows = zip((kept + 1).tolist(), wavelengths, *slopes.T.tolist(), *references.values(), strict=True)
    heading = ["band", "wavelength_nm", *names, *references]
    files[COEFFICIENTS] = _csv(
        [heading, ["intercept", "", *intercept.tolist(), *[""] * len(references)], *rows]
    )
    return Coefficients(files, _recipe(steps, len(manifest.classes)))


def _folded(layers: list[Any], width: int) -> tuple[Floats, Floats]:
    intercept, slopes = np.zeros(width), np.eye(width)
    for layer in layers:
        arrays = {name: array.numpy() for name, array in layer.named_buffers()}
        if isinstance(layer, Pick):
            intercept, slopes = intercept[arrays["bands"]], slopes[:, arrays["bands"]]
        elif isinstance(layer, Scale):
            intercept, slopes = (intercept - arrays["mean"]) * arrays["factor"], slopes * arrays["factor"]
        else:
            intercept, slopes = intercept @ arrays["weight"] + arrays["bias"], slopes @ arrays["weight"]
    return intercept, slopes


def _recipe(steps: list[str], classes: int) -> str:
    columns = f"2:{2 + classes}" if classes else "2"
    line = f"table[0, {columns}] + x @ table[1:, {columns}]"
    softmax = [f"scores = {line}", "return np.exp(scores - np.logaddexp.reduce(scores))  # softmax"]
    body = ["x = np.float64(spectrum)[table[1:, 0].astype(int) - 1]", *steps]
    body += softmax if classes else [f"return {line}"]
    return (
        f'table = np.genfromtxt("{COEFFICIENTS}", delimiter=",", skip_header=1, encoding="utf-8")\n\n\n'
        "def answer(spectrum):\n" + "".join(f"    {one}\n" for one in "\n".join(body).splitlines())
    )


def _csv(rows: list[Any]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
