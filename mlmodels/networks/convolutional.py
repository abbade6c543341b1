"""A convolutional network that takes bands, or their components, as channels."""

from torch import Tensor, nn

from mlmodels.networks.mapped import MappedNetwork
from mlmodels.registry.cubes import CnnOptions

_DENSE = 144


class Convolutional(MappedNetwork):
    """Three convolutions with two average pools between them, then `attention`, then two dense layers."""

    def __init__(self, channels: int, outputs: int, options: CnnOptions, attention: nn.Module) -> None:
        super().__init__()
        width = options.width

        def convolution(inputs: int) -> nn.Module:
            layer = nn.Conv2d(inputs, width, options.kernel, padding=options.kernel // 2)
            return nn.Sequential(
                layer, nn.BatchNorm2d(width) if options.batch_norm else nn.Identity(), nn.ReLU()
            )

        first, second = nn.AvgPool2d(options.pool), nn.AvgPool2d(options.pool)
        self.body = nn.Sequential(
            convolution(channels), first, convolution(width), second, convolution(width)
        )
        self.attention, self.flat = attention, options.pooling == "flatten"
        summary = width * ((options.side // options.pool**2) ** 2 if self.flat else 1)
        self.head = nn.Sequential(nn.Linear(summary, _DENSE), nn.ReLU(), nn.Linear(_DENSE, outputs))

    def maps(self, images: Tensor) -> Tensor:
        return self.attention(self.body(images.permute(0, 3, 1, 2)))

    def from_maps(self, maps: Tensor, images: Tensor) -> Tensor:
        return self.head(maps.flatten(1) if self.flat else (maps.square().mean((2, 3)) + 1e-6).sqrt())
