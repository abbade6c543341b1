"""`cbam`: `cnn2d` with a convolutional block attention module (Woo and others, 2018).

After Zhao and others (2025), doi 10.3964/j.issn.1000-0593(2025)05-1310-09.
"""

import torch
from torch import Tensor, nn

from mlmodels.networks.convolutional import Convolutional
from mlmodels.networks.predictor import CropPredictor
from mlmodels.registry.cubes import CnnOptions


class BlockAttention(nn.Module):
    """Weighs the feature maps, and then the places in them."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.features = nn.Sequential(nn.Linear(width, width // 4), nn.ReLU(), nn.Linear(width // 4, width))
        self.places = nn.Conv2d(2, 1, 7, padding=3)

    def forward(self, maps: Tensor) -> Tensor:
        by_feature = self.features(maps.mean((2, 3))) + self.features(maps.amax((2, 3)))
        maps = maps * by_feature.sigmoid()[..., None, None]
        return maps * self.places(torch.stack([maps.mean(1), maps.amax(1)], 1)).sigmoid()


class Cbam(CropPredictor):
    OPTIONS = CnnOptions
    options: CnnOptions

    def new_network(self, channels: int, outputs: int) -> Convolutional:
        return Convolutional(channels, outputs, self.options, BlockAttention(self.options.width))


frame, build, fit = Cbam.frame, Cbam.build, Cbam.fit
