"""`bp`: a backpropagation network with one hidden layer, after Bai, Cai and Li's apple Brix study (2020)."""

import numpy as np

from mlmodels.cases import Progress
from mlmodels.chemometrics.fitting import on_rows
from mlmodels.chemometrics.layers import Arrays, Tanh
from mlmodels.chemometrics.network import dense, fit_network
from mlmodels.chemometrics.predictor import SpectralPredictor, build
from mlmodels.chemometrics.rows import Rows
from mlmodels.registry.spectra import BpOptions

__all__ = ["build", "fit"]


@on_rows
def fit(rows: Rows, options: BpOptions, progress: Progress) -> SpectralPredictor:
    def design(inputs: int, outputs: int, random: np.random.Generator) -> list[Arrays]:
        # Small weights start the network out nearly linear, as spectra mostly are.
        hidden = dense(inputs, options.hidden, random, gain=0.3)
        activation = [Tanh()] if options.activation == "tanh" else []
        return [hidden, *activation, dense(options.hidden, outputs, random, gain=0.3)]

    return fit_network(rows, options, design, progress)
