"""The two networks of `patch_cnn`. Each takes squares (fruit, channel, side, side) to a grid of scores."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class StudyNetwork(nn.Module):
    """Wu, Miao, Huang and Yang's, on patches that overlap by half. Its last class is the background."""

    def __init__(self, channels: int, classes: int, patch: int) -> None:
        super().__init__()
        self.patch = patch
        self.first = nn.Sequential(nn.Conv2d(channels, 6, 5), nn.Tanh())
        self.rest = nn.Sequential(
            nn.AvgPool2d(2),
            nn.Conv2d(6, 12, 5),
            nn.Tanh(),
            nn.AvgPool2d(2),
            nn.Conv2d(12, 32, patch // 4 - 3, stride=patch // 8),  # the dense layer, at every patch at once
            nn.Tanh(),
            nn.Conv2d(32, classes + 1, 1),
        )

    def forward(self, squares: Tensor) -> Tensor:
        scores: Tensor = self.rest(self.first(squares + 1))  # from -1 for black to 1 for white
        return scores


class ContextNetwork(nn.Module):
    """Scores patches of 2 × 2 pixels, each from the hundred pixels around it. Patches share the work."""

    def __init__(self, channels: int, classes: int) -> None:
        super().__init__()
        self.first = _layer(channels, 16, 6, stride=2)
        self.near = nn.Sequential(_layer(16, 24, 4, stride=2), _layer(24, 24, 3))
        self.far = nn.Sequential(
            _layer(24, 40, 4, stride=2), _layer(40, 40, 3, dilation=2), _layer(40, 40, 3, dilation=3)
        )
        self.coarse = nn.Sequential(_layer(64, 32, 1), nn.Conv2d(32, classes, 1))
        self.fine = nn.Conv2d(16, classes, 1)

    def forward(self, squares: Tensor) -> Tensor:
        first = self.first(squares)
        near = self.near(first)
        both = torch.cat([near, _doubled(self.far(near))], 1)
        scores: Tensor = _doubled(self.coarse(both)) + self.fine(first)
        return scores


def _layer(inputs: int, outputs: int, kernel: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    """An even kernel keeps a halved map centred."""
    padding = (kernel - 1) // 2 * dilation
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _doubled(maps: Tensor) -> Tensor:
    return functional.interpolate(maps, scale_factor=2, mode="bilinear")
