"""`sstn`: a spectral-spatial transformer.

After Zhao and others (2025), doi 10.3964/j.issn.1000-0593(2025)05-1310-09.
"""

from mlmodels.networks.predictor import CropPredictor
from mlmodels.networks.score_cam import FoldedScoreCam
from mlmodels.networks.transformer import Transformer
from mlmodels.registry.cubes import SstnOptions


class Sstn(CropPredictor):
    OPTIONS = SstnOptions
    SCORE_CAM = FoldedScoreCam
    options: SstnOptions

    def new_network(self, channels: int, outputs: int) -> Transformer:
        return Transformer(channels, outputs, self.options)


frame, build, fit = Sstn.frame, Sstn.build, Sstn.fit
