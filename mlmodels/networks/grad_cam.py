"""Grad-CAM (Selvaraju and others, 2017)."""

import torch
from torch import Tensor
from torch.nn import functional


def grad_cam(maps: Tensor, score: Tensor, size: tuple[int, int]) -> Tensor:
    """Where each image raises `score`, as (image, *size). It is not stretched, so weak evidence stays faint.

    `score` is one number that was computed from `maps` (image, feature, row, column) with gradients on.
    """
    [gradient] = torch.autograd.grad(score, maps, retain_graph=True)
    heat = (gradient.mean((2, 3), keepdim=True) * maps.detach()).sum(1, keepdim=True).relu()
    return functional.interpolate(heat, size, mode="bilinear")[:, 0]
