"""Grad-CAM (Selvaraju and others, 2017) for each of a fruit's pictures, and how much each one counted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from mlmodels.methods.cnn_lstm import CnnLstm
from mlmodels.views.encoder import presence
from mlmodels.views.lineup import Squares

_GRID = 4  # pixels to a cell of a map


@dataclass(frozen=True, eq=False)
class Explanation:
    output: Tensor
    features: Tensor  # view, stream, feature
    heat: NDArray[np.float32]  # view, modality, row, column
    shares: NDArray[np.float64]  # view, modality; they sum to 1


@torch.enable_grad()
def explain(network: CnnLstm, squares: Squares) -> Explanation:
    """Grad-CAM says where, and each picture's peak is what it added to the score, so all share one scale."""
    encoder, size = network.encoder, network.encoder.side // _GRID
    present = presence(squares, encoder.streams).to(network.head.centre)
    features, maps = encoder.with_maps(squares)
    features.requires_grad_()
    with torch.backends.cudnn.flags(enabled=False):  # cuDNN gives an LSTM's gradient only in training
        scores = network.scores(features[None], present[None])
    score = scores[0] @ network.direction(scores[0].detach(), network.sound)
    [slope] = torch.autograd.grad(score, features)
    added = (slope * (features.detach() - network.head.centre)).sum(2)  # beyond what a usual picture adds
    heat, shares = [], []
    for stream, views in enumerate(encoder.by_stream(squares)):
        rows, cnn = list(views), encoder.cnn(stream)
        where = _grad_cam(maps[stream], cnn.channel_slopes(maps[stream], slope[rows, stream]), size)
        if encoder.modalities_a_stream > 1:
            pictures = encoder.batch(views).requires_grad_()
            [pixel_slopes] = torch.autograd.grad(cnn(pictures), pictures, slope[rows, stream])
            where = where * _by_modality(pictures, pixel_slopes, size)
        split = present.new_zeros(len(squares), encoder.modalities_a_stream, size, size)
        split[rows] = where
        warmth, own_part = split.sum((2, 3)) + 1e-12, added[:, stream, None]
        heat.append(split * own_part.relu()[..., None, None])
        counted = (own_part.abs() + 1e-12) * present[:, stream, None]
        shares.append(counted * warmth / warmth.sum(1, keepdim=True))
    each = torch.cat(shares, 1).double().cpu().numpy()
    output = network.output(scores.detach())[0]
    return Explanation(output, features.detach(), torch.cat(heat, 1).cpu().numpy(), each / each.sum())


def _grad_cam(maps: Sequence[Tensor], slopes: Sequence[Tensor], size: int) -> Tensor:
    """Picture, 1, row, column: from 0 at the picture's median to 1 at its peak.

    Slopes are summed, not averaged, so that stages of different sizes speak in the same units.
    """
    heat = maps[0].new_zeros(len(maps[0]), 1, size, size)
    for one, slope in zip(maps, slopes, strict=True):
        weighted = (slope[:, None] @ one.flatten(2)).unflatten(2, one.shape[2:])
        heat += functional.interpolate(weighted, (size, size), mode="bilinear")
    heat = (heat - heat.flatten(1).median(1).values[:, None, None, None]).relu()
    return heat / (heat.amax((2, 3), keepdim=True) + 1e-20)


def _by_modality(pictures: Tensor, slopes: Tensor, size: int) -> Tensor:
    """Picture, modality, row, column: each one's share of what the detail near a place adds to the score."""
    detail = pictures.detach() - _smoothed(pictures.detach(), size // 4, pictures.shape[-1])
    added = (slopes * detail).unflatten(1, (-1, 3)).sum(2)
    nearby = _smoothed(added, size // 8, size).abs() + 1e-20
    return nearby / nearby.sum(1, keepdim=True)


def _smoothed(planes: Tensor, cells: int, size: int) -> Tensor:
    coarse = functional.interpolate(planes, (cells, cells), mode="bilinear", antialias=True)
    return functional.interpolate(coarse, (size, size), mode="bilinear")
