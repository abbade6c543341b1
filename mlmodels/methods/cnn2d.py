"""`cnn2d`: a convolutional network over the whole cube.

After Zhao and others (2025), doi 10.3964/j.issn.1000-0593(2025)05-1310-09.
"""

from torch import nn

from mlmodels.networks.convolutional import Convolutional
from mlmodels.networks.predictor import CropPredictor
from mlmodels.registry.cubes import CnnOptions


class Cnn2d(CropPredictor):
    OPTIONS = CnnOptions
    options: CnnOptions

    def new_network(self, channels: int, outputs: int) -> Convolutional:
        return Convolutional(channels, outputs, self.options, nn.Identity())


frame, build, fit = Cnn2d.frame, Cnn2d.build, Cnn2d.fit
