"""The graph of a method on crops: whole squares in batches, where the server takes one fruit's own pixels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from mlmodels.domain import Domain
from mlmodels.framing import Frame, Square
from mlmodels.networks.features import _MOST_BLEMISH, _TINY
from mlmodels.portable.graph import Graph, Port, recipe_of
from mlmodels.portable.spectra import made_up_spectra

_STEPS = """\
- Cut out the smallest box around the fruit, with a mask that is true on the fruit.
- Centre it in a square of {side} pixels, {scaling}, and fill in glare and saturated pixels from the rest. \
`square` in the example does this as Brixel does."""
_DEPENDENT = 1e-9  # a shape that adds less than this to the earlier ones is left out of the fit


class _Batched(nn.Module):
    """`PixelFeatures.correct` for squares that keep their background, since a graph has fixed shapes."""

    def __init__(self, predictor: Any) -> None:
        super().__init__()
        self.predictor = predictor

    def forward(self, crops: Tensor, masks: Tensor) -> Tensor:
        features, inside = self.predictor.features, masks > 0.5
        pixels = torch.where(inside[..., None], crops, 0).flatten(0, 2)
        if features.snv:
            level = pixels.mean(1, keepdim=True)
            contrast = (pixels - level).square().mean(1, keepdim=True).sqrt()
            blemish = _blemish(level.view_as(masks).double(), inside).float().view_as(level)
            corrected = (pixels - level) / contrast.clamp(min=_TINY)
            aside = torch.cat([level, contrast, blemish, torch.ones_like(level)], 1)
        else:
            corrected = aside = functional.normalize(pixels @ features.derivative, dim=1, eps=_TINY)
        images = features.standardise(corrected, aside).view(
            -1, *map(int, masks.shape[1:]), features.channels
        )
        return self.predictor.answer(images * inside[..., None].float())


def _blemish(level: Tensor, inside: Tensor) -> Tensor:
    """The least squares of `features._blemish`, by Gram-Schmidt, since ONNX has no solver."""
    side = int(inside.shape[1])
    down, right = torch.from_numpy(np.indices((side, side)) / side - 0.5)
    weight, depth = inside.double(), _depth(inside, side).double().sqrt() / side
    dome = [torch.ones_like(down), down, right, down**2, down * right, right**2]
    shapes = [*dome, torch.exp(-32 * depth), torch.exp(-11 * depth), level]
    rest = torch.stack([shape * weight for shape in shapes], 1).flatten(2)
    for _ in shapes[:-1]:
        first, rest = rest[:, :1], rest[:, 1:]
        length = first.square().sum(2, keepdim=True)
        shares = rest @ first.transpose(1, 2) * (length > _DEPENDENT**2).double()
        rest = rest - shares / length.clamp(min=_DEPENDENT**2) * first
    typical = level.abs().flatten(1).sum(1) / weight.flatten(1).sum(1).clamp(min=1)
    return (rest[:, 0] / (typical[:, None] + _TINY)).clamp(-_MOST_BLEMISH, _MOST_BLEMISH)


def _depth(inside: Tensor, side: int) -> Tensor:
    """Each pixel's squared distance to the nearest one off the fruit, one axis after the other."""
    gaps = torch.from_numpy(np.float32(np.arange(1, side + 1)[:, None] - np.arange(side + 2)) ** 2)
    squares = functional.pad(inside.float() * side**2, (1, 1, 1, 1))
    for _ in range(2):
        squares = (squares[:, None] + gaps[:, None]).amin(3)
    return squares


def crops_graph(predictor: nn.Module, frame: Frame, bands: int) -> Graph:
    side = frame.side
    scaling = "scaled to fit" if frame.enlarge else "shrunk only if it would not fit"
    return Graph(
        _Batched(predictor),
        [
            Port("crops", ("batch", side, side, bands), "Each fruit's square, with no preprocessing."),
            Port("masks", ("batch", side, side), "1 on the fruit and 0 off it."),
        ],
        _STEPS.format(side=side, scaling=scaling + " at any angle" * frame.turnable),
        recipe_of("crops", SIDE=side, ENLARGE=frame.enlarge, TURNABLE=frame.turnable),
        f"answer(np.ones((40, 30, 1)) * np.linspace(0.3, 0.6, {bands}), np.ones((40, 30), bool))",
    )


def laid_out(squares: Sequence[Square]) -> list[NDArray[Any]]:
    """The graph's inputs."""
    masks = np.array([square.inside for square in squares])
    crops = np.zeros((*masks.shape, squares[0].pixels.shape[1]), np.float32)
    crops[masks] = np.concatenate([square.pixels for square in squares])
    return [crops, masks]


def made_up_squares(domain: Domain, side: int, count: int) -> list[Square]:
    distances = np.hypot(*np.indices((side, side)) - (side - 1) / 2)
    masks = [distances <= max(1, side / (2 + number)) for number in range(count)]
    return [Square(made_up_spectra(domain, int(mask.sum())), mask) for mask in masks]
