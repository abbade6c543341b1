"""Varies training images (batch, side, side, channel) in ways that leave their labels true."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mlmodels.shelf import Shelf

_TINT = 2.0  # times the real variation between fruit
_MOST_FRUIT = 500
_FADED_COPIES, _FADE = 3, 0.15


@dataclass(frozen=True, eq=False)
class Augmentation:
    variation: Tensor  # from `variation_between_fruit`
    neutral: Tensor  # output: the right answer for an image with no evidence in it
    turns: bool

    def __call__(self, images: Tensor, wanted: Tensor, random: np.random.Generator) -> tuple[Tensor, Tensor]:
        tinted = _tinted(_moved(images, random) if self.turns else images, self.variation, random)
        return _with_faded_copies(tinted, wanted, self.neutral, random)


def variation_between_fruit(images: Shelf, wanted: Tensor, rows: list[int]) -> Tensor:
    """Fruit, channel: how each fruit's mean pixel differs from that of others with its label."""
    rows = rows[:: -(-len(rows) // _MOST_FRUIT)]
    sums = ((image.sum(axis=(0, 1)), image.any(axis=2).sum()) for image in map(images.__getitem__, rows))
    means = np.array([total / max(1, pixels) for total, pixels in sums])
    labels = np.column_stack([wanted[rows].cpu().numpy(), np.ones(len(rows))])
    return torch.from_numpy(means - labels @ np.linalg.lstsq(labels, means)[0]).to(wanted)


def _tinted(images: Tensor, variation: Tensor, random: np.random.Generator) -> Tensor:
    """Shifts each spectrum as fruit of one label differ, or a network would know each fruit by its mean."""
    mixture = random.normal(0, _TINT / len(variation) ** 0.5, (len(images), 1, 1, len(variation)))
    return images.addcmul(torch.from_numpy(mixture).to(images) @ variation, images.any(3, keepdim=True))


def _with_faded_copies(
    images: Tensor, wanted: Tensor, neutral: Tensor, random: np.random.Generator
) -> tuple[Tensor, Tensor]:
    """Teaches that a masked part holds no evidence. Score-CAM assumes so, and whole fruit never show it."""
    some = images[:_FADED_COPIES]
    coarse = torch.from_numpy(random.random((len(some), 1, 4, 4))).to(images)
    masks = functional.interpolate(coarse, images.shape[1:3], mode="bilinear").permute(0, 2, 3, 1)
    strength = torch.where((wanted[: len(some)] == neutral).all(1), 1, _FADE).view(-1, 1, 1, 1)
    return torch.cat([images, some * masks * strength]), torch.cat([wanted, neutral.expand(len(some), -1)])


def _moved(images: Tensor, random: np.random.Generator) -> Tensor:
    """Each image turned by any angle, perhaps mirrored, and a little shifted and scaled."""
    count = len(images)
    angle, mirror = random.uniform(0, 2 * np.pi, count), random.choice([-1, 1], count)
    cos, sin = random.uniform(0.95, 1.1, count) * np.array([np.cos(angle), np.sin(angle)])
    right, down = random.uniform(-0.08, 0.08, (2, count))
    matrices = np.array([[cos * mirror, -sin, right], [sin * mirror, cos, down]]).transpose(2, 0, 1)
    planes = images.permute(0, 3, 1, 2)
    grid = functional.affine_grid(
        torch.from_numpy(matrices).to(images), list(planes.shape), align_corners=False
    )
    return functional.grid_sample(planes, grid, mode="nearest", align_corners=False).permute(0, 2, 3, 1)
