"""The torch modules that a fitted predictor is made of. They hold plain arrays and learn nothing."""

import math
from typing import Any, Literal

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn
from torch.nn import functional

Scatter = Literal["none", "snv", "msc", "vector"]

TINY = 1e-12
MAX_TREE_DEPTH = 24


class Arrays(nn.Module):
    """A module whose arrays are its annotated `Tensor` attributes.

    An empty one takes its sizes from the state that is loaded into it, so no number in a config can make
    it allocate memory.
    """

    def __init__(self, **arrays: ArrayLike) -> None:
        super().__init__()
        for name, kind in type(self).__annotations__.items():
            if kind is Tensor:
                self.register_buffer(name, torch.from_numpy(np.array(arrays.get(name, ()), order="C")))

    def _load_from_state_dict(self, state_dict: dict[str, Tensor], prefix: str, *rest: Any) -> None:
        for name in self._buffers:
            if prefix + name in state_dict:
                self._buffers[name] = torch.empty_like(state_dict[prefix + name])
        super()._load_from_state_dict(state_dict, prefix, *rest)


class Pick(Arrays):
    bands: Tensor

    def forward(self, spectra: Tensor) -> Tensor:
        return spectra[:, self.bands]


class Absorbance(Arrays):
    floor: Tensor  # noise takes dark bands to zero and below, where there is no logarithm

    def forward(self, spectra: Tensor) -> Tensor:
        return torch.maximum(spectra, self.floor).log() / -math.log(10)  # log10 exports as float32


class Snv(Arrays):
    def forward(self, spectra: Tensor) -> Tensor:
        centred = spectra - spectra.mean(1, keepdim=True)
        return centred / centred.square().mean(1, keepdim=True).clamp(min=TINY**2).sqrt()


class VectorNorm(Arrays):
    def forward(self, spectra: Tensor) -> Tensor:
        return spectra / spectra.square().sum(1, keepdim=True).clamp(min=TINY**2).sqrt()


class Msc(Arrays):
    reference: Tensor

    def forward(self, spectra: Tensor) -> Tensor:
        shape = self.reference - self.reference.mean()
        centred = spectra - spectra.mean(1, keepdim=True)
        slope = centred @ shape[:, None] / shape.square().sum().clamp(min=TINY**2)
        return centred / torch.where(slope.abs() < 1e-6, 1.0, slope) + self.reference.mean()


class Scale(Arrays):
    mean: Tensor
    factor: Tensor

    def forward(self, features: Tensor) -> Tensor:
        return (features - self.mean) * self.factor


class Linear(Arrays):
    weight: Tensor  # inputs, outputs
    bias: Tensor

    def forward(self, features: Tensor) -> Tensor:
        return features @ self.weight + self.bias


class Tanh(Arrays):
    def forward(self, features: Tensor) -> Tensor:
        return features.tanh()


class Relu(Arrays):
    def forward(self, features: Tensor) -> Tensor:
        return features.relu()


class Kernel(Arrays):
    """A weighted sum of exp(-gamma |x - centre|^power)."""

    centres: Tensor
    gamma: Tensor
    power: Tensor
    weight: Tensor  # centres, outputs
    bias: Tensor

    def forward(self, features: Tensor) -> Tensor:
        lengths = features.square().sum(1, keepdim=True) + self.centres.square().sum(1)
        squares = torch.addmm(lengths, features, self.centres.T, alpha=-2).clamp(min=TINY**2)
        # Quicker than pow.
        distances = torch.exp(squares.log() * (self.power / 2))
        return torch.exp(-self.gamma * distances) @ self.weight + self.bias


class Angles(Arrays):
    """Minus the angle, in radians, to each class's reference spectrum."""

    references: Tensor  # bands, classes; each of length 1
    limit: Tensor  # all larger angles count the same

    def forward(self, spectra: Tensor) -> Tensor:
        cosines = functional.normalize(spectra, dim=1, eps=TINY) @ self.references
        return -torch.minimum(_acos(cosines.clamp(TINY - 1, 1 - TINY)), self.limit)


def _acos(cosines: Tensor) -> Tensor:
    """ONNX Runtime has acos only in float32, which cannot tell close spectra apart."""
    tangents = ((1 - cosines) / (1 + cosines)).sqrt()  # of half the angle
    for _ in range(4):  # halved until atan's series is short
        tangents = tangents / (1 + (1 + tangents * tangents).sqrt())
    squares = tangents * tangents
    return 32 * tangents * (1 - squares * (1 / 3 - squares * (1 / 5 - squares * (1 / 7 - squares / 9))))


class Forest(Arrays):
    """All trees' nodes in one table. A leaf's children are itself, so every tree takes the same steps."""

    roots: Tensor
    feature: Tensor
    threshold: Tensor
    next_node: Tensor  # left and right of node 0, of node 1, ...
    value: Tensor  # nodes, outputs

    def forward(self, features: Tensor) -> Tensor:
        features = features.float().double()  # scikit-learn rounds so before it compares
        nodes = self.roots.expand(features.shape[0], -1)
        for _ in range(MAX_TREE_DEPTH):
            goes_right = features.gather(1, self.feature[nodes]) > self.threshold[nodes]
            nodes = self.next_node[2 * nodes + goes_right.long()]
        return self.value[nodes].mean(1)


class Convolutions(Arrays):
    """Three convolutions along the bands with two average pools between them, in float32."""

    weight1: Tensor
    bias1: Tensor
    weight2: Tensor
    bias2: Tensor
    weight3: Tensor
    bias3: Tensor

    def forward(self, spectra: Tensor) -> Tensor:
        maps = spectra.float()[:, None]
        for weight, bias in (self.weight1, self.bias1), (self.weight2, self.bias2):
            maps = functional.conv1d(maps, weight, bias, padding=2).relu()
            maps = functional.avg_pool1d(functional.pad(maps, (0, -maps.shape[2] % 3)), 3)
        maps = functional.conv1d(maps, self.weight3, self.bias3, padding=2).relu()
        return maps.flatten(1).to(spectra.dtype)


# The only names that a config may use.
LAYERS: dict[str, type[Arrays]] = {
    "pick": Pick,
    "absorbance": Absorbance,
    "snv": Snv,
    "vector_norm": VectorNorm,
    "msc": Msc,
    "scale": Scale,
    "linear": Linear,
    "tanh": Tanh,
    "relu": Relu,
    "kernel": Kernel,
    "angles": Angles,
    "forest": Forest,
    "convolutions": Convolutions,
}
