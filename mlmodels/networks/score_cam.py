"""Score-CAM (Wang and others, 2020), in bounded memory."""

from typing import Literal

import torch
from torch import Tensor
from torch.nn import functional

from mlmodels.networks.mapped import MappedNetwork
from mlmodels.networks.transformer import Transformer

Weighting = Literal["centred", "paper", "softmax"]

_TOKENS_AT_ONCE = 1600  # few enough to stay in the processor's cache
_VALUES_AT_ONCE = 2**18
_MORE_ON_A_GPU = 64  # where a step takes as long to start as to do


def _at_once(room: int, each: int, values: Tensor) -> int:
    return max(1, room * (1 if values.is_cpu else _MORE_ON_A_GPU) // each)


def masked_scores(network: MappedNetwork, image: Tensor, masks: Tensor) -> Tensor:
    """The scores of `image` times each of `masks` (mask, side, side, 1 or channel), a few at a time."""
    batches = masks.split(_at_once(_VALUES_AT_ONCE, image.numel(), image))
    return torch.cat([network(image * some) for some in batches])


class ScoreCam:
    """One image (side, side, channel) under a network. `scores` are the network's own for it."""

    def __init__(self, network: MappedNetwork, image: Tensor) -> None:
        self.network, self.image = network, image
        maps = self._maps()
        self.maps, self.scores = maps[0], network.from_maps(maps, image[None])[0]

    def heat(self, direction: Tensor, weighting: Weighting) -> Tensor:
        """Where the image (side, side) raises `scores @ direction`.

        `paper` weighs each feature map by its mask's score less an empty image's, and `softmax` as
        pytorch-grad-cam does. `centred` weighs the masks themselves, by their score less the average mask's:
        it is how much more the helpful masks let through than the others do, from 0 to about 1.
        """
        # Both published forms stretch the maps from corner to corner, which shifts them off their patches.
        masks = self._enlarged(self.maps, "bilinear", corners=weighting != "centred")
        low, high = masks.amin((1, 2), keepdim=True), masks.amax((1, 2), keepdim=True)
        stretch = 1 / (high - low + 1e-8)
        scores = self._masked_scores(masks.sub_(low).mul_(stretch)) @ direction
        if weighting == "centred":
            weights = 2 * functional.normalize(scores - scores.mean(), p=1, dim=0)
            heat = torch.tensordot(weights, (self.maps - low) * stretch, 1)
            return self._enlarged(heat[None], "bicubic")[0].relu()
        if weighting == "paper":
            weights = scores - self._masked_scores(torch.zeros_like(masks[:1])) @ direction
        else:
            weights = scores.softmax(0)
        return self._enlarged(torch.tensordot(weights, self.maps, 1).relu()[None], "bilinear")[0]

    def _maps(self) -> Tensor:
        return self.network.maps(self.image[None])

    def _masked_scores(self, masks: Tensor) -> Tensor:
        return masked_scores(self.network, self.image, masks[..., None])

    def _enlarged(self, maps: Tensor, mode: str, *, corners: bool = False) -> Tensor:
        # Interpolation is the same along both axes, and two small products are faster than torch's own.
        side, grid = len(self.image), maps.shape[-1]
        identity = torch.eye(grid, device=maps.device)[None, None]
        along = functional.interpolate(identity, (side, grid), mode=mode, align_corners=corners)[0, 0]
        return along @ maps @ along.T


class FoldedScoreCam(ScoreCam):
    """The same map for a transformer, with the masks folded through its patch embedding.

    The embedding is linear, so each pixel's share of its token is worked out once. A masked image's tokens
    are then sums of those shares weighted by the mask, and no masked image is ever built.
    """

    network: Transformer

    def _maps(self) -> Tensor:
        network = self.network
        pixels = network.patches(self.image[None])[0].transpose(0, 1)
        weights = network.embedding.weight.unflatten(1, (len(pixels), -1)).permute(1, 2, 0)
        self.shares = (pixels @ weights).transpose(0, 1)  # patch, pixel, feature
        return network.as_maps(network.encode(self.shares.sum(1)[None]))

    def _masked_scores(self, masks: Tensor) -> Tensor:
        network = self.network
        by_patch = network.patches(masks[..., None])[..., 0].transpose(0, 1)
        embedded = (by_patch @ self.shares).transpose(0, 1)
        batches = embedded.split(_at_once(_TOKENS_AT_ONCE, network.grid**2, embedded))
        return torch.cat([network.score(network.encode(batch.contiguous())) for batch in batches])
