"""`cnn1d`: the one-dimensional CNN of Zhao and others, Spectroscopy and Spectral Analysis 45(5), 2025."""

import math

import numpy as np

from mlmodels.cases import Progress
from mlmodels.chemometrics.fitting import on_rows
from mlmodels.chemometrics.layers import Arrays, Convolutions, Relu
from mlmodels.chemometrics.network import dense, fit_network
from mlmodels.chemometrics.predictor import SpectralPredictor, build
from mlmodels.chemometrics.rows import Rows
from mlmodels.registry.spectra import Cnn1dOptions

__all__ = ["build", "fit"]

KERNELS, KERNEL_WIDTH, POOL, HIDDEN = 16, 5, 3, 16


@on_rows
def fit(rows: Rows, options: Cnn1dOptions, progress: Progress) -> SpectralPredictor:
    return fit_network(rows, options, _design, progress)


def _design(bands: int, outputs: int, random: np.random.Generator) -> list[Arrays]:
    arrays = {}
    for layer, channels in enumerate((1, KERNELS, KERNELS), start=1):
        spread = math.sqrt(2 / (channels * KERNEL_WIDTH))
        weight = random.normal(0, spread, (KERNELS, channels, KERNEL_WIDTH))
        arrays[f"weight{layer}"] = weight.astype(np.float32)
        arrays[f"bias{layer}"] = np.zeros(KERNELS, np.float32)
    pooled = KERNELS * math.ceil(bands / POOL**2)
    hidden = dense(pooled, HIDDEN, random, gain=0.5)
    return [Convolutions(**arrays), hidden, Relu(), dense(HIDDEN, outputs, random, gain=0.5)]
