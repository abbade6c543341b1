"""A vision transformer whose patches hold every channel."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mlmodels.networks.mapped import MappedNetwork
from mlmodels.registry.cubes import SstnOptions

_HEADS = 2


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.before_attention, self.before_dense = nn.LayerNorm(width), nn.LayerNorm(width)
        self.queries_keys_values = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.dense = nn.Sequential(nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width))

    def forward(self, tokens: Tensor) -> Tensor:
        parts = self.queries_keys_values(self.before_attention(tokens)).unflatten(2, (3, _HEADS, -1))
        attended = functional.scaled_dot_product_attention(*parts.permute(2, 0, 3, 1, 4))
        tokens = tokens + self.merge(attended.transpose(1, 2).flatten(2))
        return tokens + self.dense(self.before_dense(tokens))


class Transformer(MappedNetwork):
    def __init__(self, channels: int, outputs: int, options: SstnOptions) -> None:
        super().__init__()
        self.patch, self.grid = options.patch, options.side // options.patch
        self.peaks = options.pooling == "mean_and_peak"
        width = options.width
        self.embedding = nn.Linear(self.patch**2 * channels, width)
        places = torch.empty(self.grid**2, width)
        # Arithmetic on an empty network's tensors would import torch's compiler, which takes a second.
        self.positions = nn.Parameter(places if places.is_meta else 0.02 * torch.randn(places.shape))
        self.encoder = nn.Sequential(*(Block(width) for _ in range(options.depth)), nn.LayerNorm(width))
        self.head = nn.Sequential(
            nn.Linear(width * (1 + self.peaks), width), nn.GELU(), nn.Linear(width, outputs)
        )

    def maps(self, images: Tensor) -> Tensor:
        embedded = functional.linear(self.patches(images).flatten(2), self.embedding.weight)
        return self.as_maps(self.encode(embedded))

    def from_maps(self, maps: Tensor, images: Tensor) -> Tensor:
        return self.score(maps.flatten(2).transpose(1, 2))

    def as_maps(self, tokens: Tensor) -> Tensor:
        return tokens.transpose(1, 2).unflatten(2, (self.grid, self.grid))

    def patches(self, images: Tensor) -> Tensor:
        """Batch, patch, pixel of the patch, channel."""
        tiled = images.unflatten(2, (self.grid, self.patch)).unflatten(1, (self.grid, self.patch))
        return tiled.transpose(2, 3).flatten(3, 4).flatten(1, 2)

    def encode(self, embedded: Tensor) -> Tensor:
        """`embedded` is the part of each token that is linear in the image."""
        return self.encoder(embedded + (self.embedding.bias + self.positions))

    def score(self, tokens: Tensor) -> Tensor:
        mean = tokens.mean(1)
        return self.head(torch.cat([mean, tokens.amax(1)], 1) if self.peaks else mean)
