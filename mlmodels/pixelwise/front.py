"""From a pixel's spectrum to a few features: scatter correction, chosen bands, MNF and discriminant axes."""

from dataclasses import replace
from typing import Any

import numpy as np
import scipy.linalg
import torch
from torch import Tensor, nn

from mlmodels.cases import Progress
from mlmodels.chemometrics.band_selection import select_bands
from mlmodels.chemometrics.layers import TINY, Arrays, Linear, Snv
from mlmodels.chemometrics.mnf import mnf
from mlmodels.chemometrics.operators import Floats, Indices
from mlmodels.chemometrics.predictor import apply
from mlmodels.chemometrics.rows import Rows
from mlmodels.pixelwise.surface import Floats as Pixels
from mlmodels.registry.spectra import BandOptions, BandSelection

FEWEST_BANDS = 6  # with fewer, there is nothing to select and SNV would leave too little

_LOW_PASS_TO_DIFFERENCE = 1.5  # what a 3 × 3 mean leaves has 8/9 of the noise; a difference has twice it
_CLEARLY_BETTER = 0.6
_RIDGE = 1e-3
_MOST_EIGENVALUES = 20
_BLOCK_VALUES = 2**19
_FLAT = 1e-6  # of a spectrum's mean square: less variance than this is rounding


class Front(nn.Module):
    """(pixel, band) to (pixel, feature). `mnf` is zero on the bands that were not chosen."""

    def __init__(self, snv: bool, mnf: Linear | None = None, axes: Linear | None = None) -> None:
        super().__init__()
        self.snv = Snv() if snv else None
        self.mnf, self.axes = mnf or Linear(), axes or Linear()

    def forward(self, spectra: Tensor) -> Tensor:
        features: Tensor = self.axes(self.components(spectra))
        return features

    def components(self, spectra: Tensor) -> Tensor:
        components: Tensor = self.mnf(self.snv(spectra.double()) if self.snv else spectra.double())
        return components

    @torch.no_grad()
    def quickly(self, pixels: Pixels) -> Tensor:
        """The same in float32, as (feature, pixel). SNV's centring is multiplied into the one product."""
        weight, bias = self.mnf.weight @ self.axes.weight, self.axes(self.mnf.bias).float()[:, None]
        bands = len(weight)
        if self.snv:
            weight = torch.cat([weight - weight.mean(0), weight.new_full((bands, 1), 1 / bands)], 1)
        weight = weight.T.float().contiguous()
        features = weight.new_empty(len(bias), len(pixels))
        step = _BLOCK_VALUES // bands + 1
        for block, out in zip(torch.from_numpy(pixels).split(step), features.split(step, 1), strict=True):
            block = block.to(weight)
            products = weight @ block.T
            if self.snv:
                squares = torch.linalg.vector_norm(block, dim=1).square_() / bands
                variance = torch.maximum(squares - products[-1].square(), _FLAT * squares + TINY**2)
                products = products[:-1].mul_(variance.rsqrt_())
            torch.add(products, bias, out=out)
        return features


def fit_front(
    rows: Rows,
    low_pass: Pixels,
    *,
    scatter: str,
    selection: BandSelection,
    components: int,
    discriminant: bool,
    progress: Progress,
) -> tuple[Front, dict[str, Any]]:
    """Features have a spread of about 1: within each class along discriminant axes, else overall."""
    bands = every = np.arange(rows.spectra.shape[1])
    enough = len(bands) >= FEWEST_BANDS
    snv = enough and (
        scatter == "snv" or (scatter == "auto" and _snv_does_no_harm(rows, low_pass, components))
    )
    corrected: list[Arrays] = [Snv()] if snv else []
    findings: dict[str, Any] = {}
    if enough and selection != "none":
        options = BandOptions(band_selection=selection)
        bands, found = select_bands(rows, corrected, every, options, progress)
        findings |= found
    projection, eigenvalues = _projection(rows, low_pass, corrected, bands, components)
    scores = apply([*corrected, projection], rows.spectra)
    axes = _discriminant_axes(scores, rows) if discriminant else np.diag(1 / scores.std(0).clip(1e-3))
    steps = ["SNV"] * snv + [f"{len(bands)} bands", f"{len(axes)} MNF components"]
    findings |= {
        "preprocessing": ", ".join(steps + ["discriminant axes"] * discriminant),
        "mnf": {
            "eigenvalues": eigenvalues[: max(_MOST_EIGENVALUES, len(axes))].tolist(),
            "kept": len(axes),
            "share": float(eigenvalues[: len(axes)].sum() / (eigenvalues.sum() or 1)),
        },
    }
    return Front(snv, projection, Linear(weight=axes, bias=np.zeros(len(axes)))), findings


def _projection(
    rows: Rows, low_pass: Pixels, corrected: list[Arrays], bands: Indices, count: int
) -> tuple[Linear, Floats]:
    """The first MNF components of `bands`, and every eigenvalue. Noise is what a low-pass filter removes."""
    whole, smooth = apply(corrected, rows.spectra), apply(corrected, low_pass)
    spectra, noise = whole[:, bands], _LOW_PASS_TO_DIFFERENCE * (whole - smooth)[:, bands]
    directions = mnf(torch.from_numpy(spectra), torch.from_numpy(noise), len(bands)).numpy()
    weight = np.zeros((whole.shape[1], min(count, len(bands))))
    weight[bands] = directions[:, :count]
    return Linear(weight=weight, bias=-whole.mean(0) @ weight), (spectra @ directions).var(0)


def _discriminant_axes(scores: Floats, rows: Rows) -> Floats:
    """Fisher's: the first ones part the classes. Trees cut along one axis at a time, so they need that."""
    means = rows.responses.T @ scores / rows.responses.sum(0).clip(1)[:, None]
    between = rows.responses @ means
    within = (scores - between).T @ (scores - between) / len(scores)
    axes: Floats = scipy.linalg.eigh(between.T @ between, within + _RIDGE * np.eye(len(within)))[1]
    return axes[:, ::-1]


def _snv_does_no_harm(rows: Rows, low_pass: Pixels, count: int) -> bool:
    """SNV removes shading and glare, so it goes only where held-out fruit clearly need their brightness."""
    errors = []
    corrections: list[list[Arrays]] = [[Snv()], []]
    for corrected in corrections:
        projection, _ = _projection(rows, low_pass, corrected, np.arange(rows.spectra.shape[1]), count)
        scored = replace(rows, spectra=apply([*corrected, projection], rows.spectra))
        errors.append(sum(_misses(training, scored[held_out]) for training, held_out in scored.splits()))
    return bool(errors[1] >= _CLEARLY_BETTER * errors[0] - 0.005 * len(rows))


def _misses(training: Rows, held_out: Rows) -> int:
    """Of a linear discriminant."""
    axes = _discriminant_axes(np.asarray(training.spectra, float), training)
    means = training.responses.T @ training.spectra @ axes / training.responses.sum(0).clip(1)[:, None]
    nearness = held_out.spectra @ axes @ means.T - np.square(means).sum(1) / 2
    return int((nearness.argmax(1) != held_out.targets).sum())
