"""What Score-CAM and Grad-CAM need of a network."""

from torch import Tensor, nn


class MappedNetwork(nn.Module):
    """Images (batch, side, side, channel) to scores (batch, output), by way of feature maps."""

    def forward(self, images: Tensor) -> Tensor:
        return self.from_maps(self.maps(images), images)

    def maps(self, images: Tensor) -> Tensor:
        """Batch, feature, row, column."""
        raise NotImplementedError

    def from_maps(self, maps: Tensor, images: Tensor) -> Tensor:
        """`images` may only say where the fruit is."""
        raise NotImplementedError


def on_fruit(images: Tensor) -> Tensor:
    """Batch, side, side, 1: one on the fruit, and zero off it, where every channel is zero."""
    return images.detach().abs().amax(3, keepdim=True).sign()
