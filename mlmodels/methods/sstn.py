"""`sstn`: a spectral-spatial transformer.

After Zhao and others (2025), doi 10.3964/j.issn.1000-0593(2025)05-1310-09.
"""

import numpy as np
from torch import Tensor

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
        """Patches off the fruit are zero, and embed to zero, so only those around it are laid out."""
        network, patch = self.network, self.network.patch
        rows, columns = (slice(at.min() // patch, at.max() // patch + 1) for at in np.nonzero(square.inside))
        around = square.inside[
            rows.start * patch : rows.stop * patch, columns.start * patch : columns.stop * patch
        ]
        channels = self.features.standardise(*self.features.correct(square))
        [some] = network.embed(self.features.lay_out(channels, square._replace(inside=around))[None])
        embedded = some.new_zeros(network.grid, network.grid, some.shape[1])
        embedded[rows, columns] = some.unflatten(0, (len(around) // patch, -1))
        return self.output(network.score(network.encode(embedded.flatten(0, 1)[None])))[0]


frame, build, fit = Sstn.frame, Sstn.build, Sstn.fit
