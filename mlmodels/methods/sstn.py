"""`sstn`: a spectral-spatial transformer.

After Zhao and others (2025), doi 10.3964/j.issn.1000-0593(2025)05-1310-09.
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mlmodels.framing import Square
from mlmodels.networks.predictor import CropPredictor
from mlmodels.networks.score_cam import FoldedScoreCam
from mlmodels.networks.transformer import Transformer
from mlmodels.registry.cubes import SstnOptions


class Sstn(CropPredictor):
    OPTIONS = SstnOptions
    SCORE_CAM = FoldedScoreCam
    options: SstnOptions
    network: Transformer

    def new_network(self, channels: int, outputs: int) -> Transformer:
        return Transformer(channels, outputs, self.options)

    def forward(self, square: Square) -> Tensor:
        """Patches off the fruit are zero, and embed to zero, so only those on it are laid out."""
        network, patch = self.network, self.network.patch
        (row, column), (down, across) = np.divmod(np.nonzero(square.inside), patch)
        on_fruit, own = np.unique(row * network.grid + column, return_inverse=True)
        places = (own * patch + down) * patch + across
        pixels = self.features.scatter(self.features.standardised(square), places, len(on_fruit) * patch**2)
        embedded = torch.zeros_like(network.positions)
        embedded[on_fruit] = functional.linear(pixels.view(len(on_fruit), -1), network.embedding.weight)
        return self.output(network.score(network.encode(embedded[None])))[0]


frame, build, fit = Sstn.frame, Sstn.build, Sstn.fit
